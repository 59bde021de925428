//! Has a note's counts follow it when a command renames or moves its file.

use std::path::Path;

use memkit_core::Env;
use memkit_pack::transaction::Change;
use memkit_store::state::activity;

/// A move is a write that takes one Markdown file away and makes one. An undo can be one too.
pub(crate) fn follow(env: &Env, root: &Path, changes: &[Change]) {
    let only = |is_meant: fn(&Change) -> bool| {
        let is_note = |name: &str| name.ends_with(".md") && !name.ends_with("/MEMORY.md");
        let mut found = changes.iter().filter(|it| is_meant(it) && is_note(&it.name));
        found.next().filter(|_| found.next().is_none())
    };
    if let (Some(old), Some(new)) = (only(|it| it.after.is_none()), only(|it| it.before.is_none()))
    {
        activity::relabel(env, root, &old.name, &new.name);
    }
}
