//! Keeps what is private out of an entry that git will see.

use anyhow::{Result, bail};
use memkit_core::{Entry, Hint, disk, fail};
use memkit_pack::Pack;
use memkit_pack::format::note;

/// Fails if `entry`, which is about to be written to the shared `pack`, has a private passage or
/// gives away the name of a private note.
pub(crate) fn check_shared(pack: &Pack, entry: &Entry) -> Result<()> {
    if !pack.is_seen_by_git() {
        return Ok(());
    }
    let text = format!("{}\n{}", entry.title, entry.body).to_lowercase();
    // Tags inside backticks are only quoted, and mark nothing.
    let prose: String = text.split('`').step_by(2).collect();
    if prose.contains("<private>") && prose.contains("</private>") {
        fail!(
            "the text has a <private> part, and git would see it, so nothing was written; add {}, \
            or leave that part out",
            Hint::Option("private")
        );
    }

    let Some(private) = pack.private_in_use() else { return Ok(()) };
    for file in disk::entries(private.slot_for_notes().path()) {
        let name = file.file_name().to_string_lossy().into_owned();
        let links = [format!("[[{}]]", note::stem(&name)), format!("({name})"), format!("/{name}")];
        let is_shared_too = || pack.slot_for_notes().path().join(&name).exists();
        if links.iter().any(|link| text.contains(link)) && !is_shared_too() {
            bail!(
                "the text links to the private note {name}, whose name git would then see, so \
                nothing was written; take the link out, or share that note first"
            );
        }
    }
    Ok(())
}
