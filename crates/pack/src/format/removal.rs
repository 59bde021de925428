//! Takes items out of a file, such that the others are read as before.

use memkit_core::{Entry, Kind};

use super::item::Item;
use super::list::MORE;
use super::nesting::Nesting;
use super::parse::{Format, parse_masked};
use crate::syntax::blocks::EMPTY_LIST;
use crate::syntax::lines;

/// `content` without the `leaving` items. `None` if the others would then be read differently, as
/// `02-03-2026` would be without the `27-02-2026` that settles it. What is nested in a leaving item
/// stays, and moves up to that item's level.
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
    let nesting = Nesting::of(all, leaving);
    let expected = signatures(nesting.staying());
    let reads_the_same = |text: &String| {
        let items = parse_masked(format, path, text).items;
        signatures(items.iter()) == expected
            && Nesting::of(&items, &[]).depths() == nesting.depths()
    };

    let plain = without(content, all, leaving);
    if reads_the_same(&plain) {
        return Some(plain);
    }
    Some(with_placeholders(content, leaving, &nesting)).filter(reads_the_same)
}

/// Like [`remainder`], without the check of how the rest is read.
pub fn without(content: &str, all: &[Item], leaving: &[Item]) -> String {
    let nesting = Nesting::of(all, leaving);
    let spans = leaving.iter().map(|item| item.span.clone());
    lines::remove(content, spans.chain(nesting.surplus_indents(content)))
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

/// `content` with a comment in place of each list of open items that leaves, and a neutral heading
/// in place of one whose sub-tasks stay.
fn with_placeholders(content: &str, leaving: &[Item], nesting: &Nesting) -> String {
    let mut in_order: Vec<&Item> = leaving.iter().collect();
    in_order.sort_by_key(|item| item.span.start);
    let mut text = String::new();
    let mut done = 0;
    for item in in_order {
        text += &content[done..item.span.start];
        done = item.span.end;
        let level = content[item.span.clone()].bytes().take_while(|&byte| byte == b'#').count();
        if level > 0 && nesting.keeps_child_of(item) {
            text += &format!("{} {MORE}\n", "#".repeat(level));
        } else if item.entry.kind == Kind::Waiting && !text.trim_end().ends_with(EMPTY_LIST) {
            text += &format!("{EMPTY_LIST}\n");
        }
    }
    text + &content[done..]
}
