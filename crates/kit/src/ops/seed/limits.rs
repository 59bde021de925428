//! Keeps the seed file within its line limits, by moving the oldest of what matters least.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use memkit_core::{Hint, Status, fail};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{Item, Weight, removal};
use memkit_pack::syntax::lines;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, edits};

pub(crate) const MAX_LINES: usize = 1000;
const LARGEST_NAMED: usize = 5;

/// Over `lines`, the items of `section` that `accepts` accepts move to `archive`.
struct Tier {
    lines: usize,
    section: Section,
    accepts: fn(&Item) -> bool,
    archive: Archive,
}

const TIERS: [Tier; 4] = [
    Tier { lines: 400, section: Section::Comp, accepts: |_| true, archive: Archive::Diary },
    Tier {
        lines: 500,
        section: Section::Decisions,
        accepts: |item| item.weight == Weight::Minor,
        archive: Archive::Decisions,
    },
    Tier {
        lines: 750,
        section: Section::Flags,
        accepts: |item| item.entry.status == Status::Done,
        archive: Archive::Items,
    },
    Tier {
        lines: 900,
        section: Section::Decisions,
        accepts: |item| item.entry.status == Status::Superseded,
        archive: Archive::Decisions,
    },
];

/// Archives items until `content` is within the limits, and returns the rest. Fails if it can't.
pub(crate) fn enforce(
    transaction: &mut Transaction,
    path: &Path,
    mut content: String,
) -> Result<String> {
    for tier in &TIERS {
        let excess = counted_lines(&content).saturating_sub(tier.lines);
        if excess == 0 {
            break;
        }
        content = tier.evict(transaction, path, &content, excess)?;
    }

    let count = counted_lines(&content);
    if count > MAX_LINES {
        fail!(
            "Cannot write to memory, line limit reached: {count} lines of {MAX_LINES} ({}). \
            Shorten the largest by hand, or run {}",
            largest(&content),
            Hint::run("seed respawn")
        );
    }
    Ok(content)
}

/// The lines that count towards the limits. The seed and open flags don't.
pub(crate) fn counted_lines(content: &str) -> usize {
    sizes(content).iter().map(|(_, lines)| lines).sum()
}

impl Tier {
    /// Moves the oldest items until `excess` lines have gone, or none is left that may.
    fn evict(
        &self,
        transaction: &mut Transaction,
        path: &Path,
        content: &str,
        mut excess: usize,
    ) -> Result<String> {
        let all = SeedFile::new(content).items("", self.section);
        let mut items = all.clone();
        items.retain(|item| (self.accepts)(item) && item.doubt.is_none());
        // A guard or a check that is archived no longer holds.
        items.retain(|item| !item.entry.when.can_stop() || item.entry.is_obsolete());
        items.sort_by_key(|item| item.entry.day());

        let mut leaving = Vec::new();
        for item in items {
            let (archive, body) = (self.archive, &item.entry.body);
            // A session's line becomes a diary entry. Any other item is archived verbatim.
            match (archive, item.entry.day()) {
                (Archive::Diary, Some(day)) => {
                    let entry = format!("## {day}\n{}", lines::escape(body));
                    edits::archive_entries(transaction, path, archive, &entry)?;
                }
                (Archive::Diary, None) => {
                    edits::archive_text(transaction, path, archive, "Earlier session", body)?;
                }
                _ => _ = edits::archive_items(transaction, path, archive, content, &[&item])?,
            }
            excess = excess.saturating_sub(lines_freed(content, &item));
            leaving.push(item);
            if excess == 0 {
                break;
            }
        }
        Ok(removal::without(content, &all, &leaving))
    }
}

/// An empty line after the item goes with it, where one stands before it too.
fn lines_freed(content: &str, item: &Item) -> usize {
    let stands_apart =
        content[..item.span.start].ends_with("\n\n") && content[item.span.end..].starts_with('\n');
    content[item.span.clone()].lines().count() + usize::from(stands_apart)
}

/// The largest sections with their line counts, such as `Suppliers 1002, Comp 12`.
fn largest(content: &str) -> String {
    let mut sizes = sizes(content);
    sizes.sort_by_key(|&(_, lines)| Reverse(lines));
    let named = sizes.iter().take(LARGEST_NAMED).map(|(name, lines)| format!("{name} {lines}"));
    named.collect::<Vec<_>>().join(", ")
}

/// Each section's heading, and how many of its lines count.
fn sizes(content: &str) -> Vec<(String, usize)> {
    let file = SeedFile::new(content);
    let mut open_flags = file.items("", Section::Flags);
    open_flags.retain(|item| item.entry.status == Status::Open);
    let open: usize = open_flags.into_iter().map(|item| content[item.span].lines().count()).sum();

    let mut sizes = Vec::new();
    for one in file.sections().filter(|one| one.section != Section::Seed) {
        let exempt = if one.section == Section::Flags { open } else { 0 };
        let heading = one.lines[0].title().to_owned();
        sizes.push((heading, one.lines.len().saturating_sub(exempt)));
    }

    let first = file.sections().next().map(|first| first.lines[0].number - 1);
    let lines = first.unwrap_or_else(|| content.lines().count());
    sizes.push(("the title".into(), lines));
    sizes
}
