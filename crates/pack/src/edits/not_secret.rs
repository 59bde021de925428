//! Marks the text that `--not-secret` lets through, so that it is neither masked nor reported.

use std::collections::{BTreeSet, HashSet};

use memkit_core::secrets::Allowlist;

use crate::syntax::front_matter;
use crate::syntax::lines::{self, Gap};
use crate::transaction::Transaction;

/// Allowlists the apparent secrets that this change adds to Markdown files. One that is only moved,
/// say to the archive, stays a secret.
pub fn allow_new_secrets(transaction: &mut Transaction) {
    let mut old = HashSet::new();
    for text in transaction.files.iter().filter_map(|file| file.before.as_deref()) {
        old.extend(marks_for(text));
    }

    for file in &mut transaction.files {
        let is_markdown = file.path.extension().is_some_and(|ext| ext.eq_ignore_ascii_case("md"));
        let (Some(text), true) = (&mut file.after, is_markdown) else { continue };
        for mark in marks_for(text).into_iter().filter(|mark| !old.contains(mark)) {
            let top = front_matter::locate(text).map_or(0, |front| front.end);
            *text = lines::insert(text, top, &mark, Gap::None);
        }
    }
}

/// The marks for the apparent secrets that `file` doesn't allow yet.
fn marks_for(file: &str) -> BTreeSet<String> {
    let found = Allowlist::of_file(file).find(file).into_iter();
    found.map(|secret| Allowlist::mark(&file[secret.range])).collect()
}
