//! Marks the text that `--not-secret` lets through, so that it is neither masked nor reported.

use std::collections::{BTreeSet, HashSet};

use memkit_core::secrets::{self, Allowlist};

use crate::syntax::front_matter;
use crate::syntax::lines::{self, Gap};
use crate::transaction::Transaction;

/// Clears, in each Markdown file, what looks like a secret and is new with this change. One
/// that is only moved, say to the archive, stays a secret.
pub fn clear_new_secrets(transaction: &mut Transaction) {
    let mut old = HashSet::new();
    for text in transaction.files.iter().filter_map(|file| file.before.as_deref()) {
        old.extend(marks_for(text));
    }

    for file in &mut transaction.files {
        let is_markdown = file.path.extension().is_some_and(|own| own.eq_ignore_ascii_case("md"));
        let (Some(text), true) = (&mut file.after, is_markdown) else { continue };
        for mark in marks_for(text).into_iter().filter(|mark| !old.contains(mark)) {
            let top = front_matter::locate(text).map_or(0, |front| front.end);
            *text = lines::insert(text, top, &mark, Gap::None);
        }
    }
}

/// The marks that would clear what `file` doesn't clear yet.
fn marks_for(file: &str) -> BTreeSet<String> {
    let found = Allowlist::by(file).find(file).into_iter();
    found.map(|secrets::Secret { range, .. }| Allowlist::mark(&file[range])).collect()
}
