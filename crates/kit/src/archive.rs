//! Moves things to the archive. The archive is always written first, so that nothing can be lost.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_pack::draft::Draft;
use memkit_pack::{Archive, diary, lines, note};

use crate::Kit;

/// Appends `text`, which is whole entries, to one of the archive's files.
pub(crate) fn append(kit: &Kit, draft: &mut Draft, archive: Archive, text: &str) -> Result<()> {
    let title = match archive {
        Archive::Diary => "# Old diary entries\n",
        Archive::Handoffs => "# Old handoffs\n",
        Archive::Items => "# Old items\n\n## Done\n",
        Archive::Decisions => "# Old decisions\n",
        Archive::Notes => "# Old notes\n",
    };
    let path = kit.project.archive().join(archive.file().0);
    draft.update(&path, title, |old| lines::insert(old, old.len(), text, lines::Gap::Blank))?;
    draft.write_first(&path)
}

/// Keeps free text as a dated entry.
pub(crate) fn keep(
    kit: &Kit,
    draft: &mut Draft,
    archive: Archive,
    title: &str,
    text: &str,
) -> Result<()> {
    append(kit, draft, archive, &diary::render(kit.env.now, title, text.trim(), 2))
}

/// Keeps `content` as a file, under the name of `original` or the next that is free.
pub(crate) fn file(
    kit: &Kit,
    draft: &mut Draft,
    original: &Path,
    content: &str,
) -> Result<PathBuf> {
    let name = original.file_name().unwrap_or_default().to_string_lossy();
    let is_gathering =
        Archive::ALL.iter().any(|archive| archive.file().0.eq_ignore_ascii_case(&name));
    let path = free_name(draft, &kit.project.archive(), note::stem(&name), is_gathering);
    draft.write(&path, content.to_owned())?;
    draft.write_first(&path)?;
    Ok(path)
}

/// `<stem>.md` in `folder`, or `<stem>-2.md` and so on where that is taken or `reserved`.
pub(crate) fn free_name(draft: &Draft, folder: &Path, stem: &str, reserved: bool) -> PathBuf {
    let name = |number: usize| {
        folder.join(if number == 1 { format!("{stem}.md") } else { format!("{stem}-{number}.md") })
    };
    (1 + usize::from(reserved)..)
        .map(name)
        .find(|path| !draft.is_taken(path))
        .expect("the numbers never run out")
}
