//! Takes items out of a file, such that the others are read as before.

use std::collections::HashSet;

use memkit_core::{Entry, Kind};

use super::item::Item;
use super::parse::{Format, parse_masked};
use crate::syntax::blocks::EMPTY_LIST;
use crate::syntax::lines;

/// `content` without the `leaving` items. `None` if the others would then be read differently, as
/// `02-03-2026` would be without the `27-02-2026` that settles it.
pub fn remainder(
    format: Format,
    path: &str,
    content: &str,
    all: &[Item],
    leaving: &[Item],
) -> Option<String> {
    if leaving.is_empty() {
        return Some(content.to_owned());
    }
    let gone: HashSet<usize> = leaving.iter().map(|item| item.span.start).collect();
    let expected = signatures(all.iter().filter(|item| !gone.contains(&item.span.start)));
    let reads_the_same =
        |text: &String| signatures(parse_masked(format, path, text).items.iter()) == expected;

    let plain = lines::remove(content, leaving.iter().map(|item| item.span.clone()));
    if reads_the_same(&plain) {
        return Some(plain);
    }
    Some(with_placeholders(content, leaving)).filter(reads_the_same)
}

/// What must not change about each item. Its group may, since that includes its parent's title.
pub(super) fn signatures<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<(u64, Kind, bool)> {
    let digest = |entry: &Entry| entry.fingerprint_under("").digest();
    let entries = items.map(|item| &item.entry);
    let mut signatures: Vec<_> =
        entries.map(|entry| (digest(entry), entry.kind, entry.is_obsolete())).collect();
    signatures.sort_unstable();
    signatures
}

/// `content` with a comment in place of each list of open items that leaves.
fn with_placeholders(content: &str, leaving: &[Item]) -> String {
    let mut in_order: Vec<&Item> = leaving.iter().collect();
    in_order.sort_by_key(|item| item.span.start);
    let mut text = String::new();
    let mut done = 0;
    for item in in_order {
        text += &content[done..item.span.start];
        done = item.span.end;
        if item.entry.kind == Kind::Waiting && !text.trim_end().ends_with(EMPTY_LIST) {
            text += &format!("{EMPTY_LIST}\n");
        }
    }
    text + &content[done..]
}
