//! What is amiss in the memory files that the agent loads by itself, where nothing is masked or
//! left out: secrets, and notes that no longer hold.

use std::path::PathBuf;

use memkit_core::secrets::Allowlist;
use memkit_core::{Problem, limits, paths, text};
use memkit_pack::format::{self, Format};
use memkit_store::Store;

const MAX_NAMED: usize = 12;
const TITLE_UNITS: usize = 60;

/// The first secret in each of the pack's files among the real paths `loaded`.
pub(crate) fn secrets(store: &Store, loaded: &[PathBuf]) -> Vec<Problem> {
    let pack = store.project.pack_or_default();
    // The folder of notes may be a symlink.
    let index = pack.index().as_deref().and_then(paths::real);
    let mut problems = Vec::new();
    for path in loaded.iter().filter(|path| pack.holds(path) || index.as_ref() == Some(path)) {
        let content = pack.site().text_or_empty(path);
        let start = &content[..content.floor_char_boundary(limits::PROMPT_END_BYTES)];
        if let Some(secret) = Allowlist::of_file(&content).find(start).first() {
            let line = text::line_at(start, secret.range.start);
            let message = format!("holds a secret ({}), which the agent loads", secret.kind);
            let remedy = "remove it, and replace the secret itself";
            problems.push(Problem::new(pack.site().shown(path), line, message, remedy));
        }
    }
    problems
}

/// A line that names the expired notes which the agent has loaded, or whose index lines it has.
/// `loaded` gives the real paths of its files, and is called only if a note has expired.
pub(crate) fn expired_line(store: &Store, loaded: impl FnOnce() -> Vec<PathBuf>) -> Option<String> {
    let expired = store.expired_paths();
    if expired.is_empty() {
        return None;
    }
    let loaded = loaded();
    let mut names = Vec::new();
    for file in store.files() {
        let is_loaded = loaded.iter().any(|path| file.has_name_of(path))
            && paths::real(&file.path()).is_some_and(|real| loaded.contains(&real));
        if !is_loaded || file.format != Format::Index && !expired.contains(&file.shown()) {
            continue;
        }
        for item in format::parse_masked(file.format, &file.shown(), &file.text_or_empty()).items {
            let title = text::truncate(&item.entry.title, TITLE_UNITS);
            if let Some(note) = item.linked_note.filter(|note| expired.contains(note)) {
                names.push(format!("\"{title}\" ({note})"));
            } else if item.entry.is_expired(store.env.today()) {
                names.push(format!("\"{title}\" ({})", item.entry.id));
            }
        }
    }
    if names.is_empty() {
        return None;
    }
    if names.len() > MAX_NAMED {
        let more = names.drain(MAX_NAMED..).count();
        names.push(format!("and {more} more, which `memkit tidy --dry-run` lists"));
    }
    Some(format!("Expired, though the files you loaded still have them: {}.", names.join(", ")))
}
