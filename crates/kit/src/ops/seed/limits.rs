//! Keeps the seed file within its line limits, by moving the oldest of what matters least.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use memkit_core::{Hint, Status, fail};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{Item, Weight};
use memkit_pack::syntax::lines;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, edits};

pub(crate) const MOST_LINES: usize = 1000;
const LARGEST_NAMED: usize = 5;

/// Over `lines`, the items of `section` that `goes` accepts move to `archive`.
struct Step {
    lines: usize,
    section: Section,
    goes: fn(&Item) -> bool,
    archive: Archive,
}

const STEPS: [Step; 4] = [
    Step { lines: 400, section: Section::Comp, goes: |_| true, archive: Archive::Diary },
    Step {
        lines: 500,
        section: Section::Decisions,
        goes: |item| item.weight == Weight::Minor,
        archive: Archive::Decisions,
    },
    Step {
        lines: 750,
        section: Section::Flags,
        goes: |item| item.entry.status == Status::Done,
        archive: Archive::Items,
    },
    Step {
        lines: 900,
        section: Section::Decisions,
        goes: |item| item.entry.status == Status::Superseded,
        archive: Archive::Decisions,
    },
];

struct Size {
    heading: String,
    lines: usize,
}

/// `content` without what the limits move to the archive. It is an error if that is too long still.
pub(crate) fn hold(
    transaction: &mut Transaction,
    path: &Path,
    mut content: String,
) -> Result<String> {
    for step in &STEPS {
        let excess = counted(&content).saturating_sub(step.lines);
        if excess == 0 {
            break;
        }
        content = step.take(transaction, path, &content, excess)?;
    }

    let count = counted(&content);
    if count > MOST_LINES {
        fail!(
            "Cannot write to memory, line limit reached: {count} lines of {MOST_LINES} ({}). \
            Shorten the largest by hand, or run {}",
            largest(&content),
            Hint::run("seed respawn")
        );
    }
    Ok(content)
}

/// The lines that count towards the limits. The seed and open flags don't.
pub(crate) fn counted(content: &str) -> usize {
    sizes(content).iter().map(|size| size.lines).sum()
}

impl Step {
    /// Moves the oldest items until `excess` lines have gone, or none is left that may.
    fn take(
        &self,
        transaction: &mut Transaction,
        path: &Path,
        content: &str,
        mut excess: usize,
    ) -> Result<String> {
        let mut items = SeedFile::new(content).items("", self.section);
        items.retain(|item| (self.goes)(item) && item.doubt.is_none());
        items.sort_by_key(|item| item.entry.day());

        let mut spans = Vec::new();
        for item in items {
            self.archive(transaction, path, content, &item)?;
            excess = excess.saturating_sub(lines_freed(content, &item));
            spans.push(item.span);
            if excess == 0 {
                break;
            }
        }
        Ok(lines::remove(content, spans))
    }

    /// A session's line becomes a diary entry. Any other item stays as it is.
    fn archive(
        &self,
        transaction: &mut Transaction,
        path: &Path,
        content: &str,
        item: &Item,
    ) -> Result<()> {
        let body = &item.entry.body;
        match (self.archive, item.entry.day()) {
            (Archive::Diary, Some(day)) => {
                let entry = format!("## {day}\n{}", lines::escape(body));
                edits::archive_entries(transaction, path, self.archive, &entry)?;
            }
            (Archive::Diary, None) => {
                edits::archive_text(transaction, path, self.archive, "Earlier session", body)?;
            }
            _ => _ = edits::archive_items(transaction, path, self.archive, content, &[item])?,
        }
        Ok(())
    }
}

/// An empty line after the item goes with it, where one stands before it too.
fn lines_freed(content: &str, item: &Item) -> usize {
    let stands_apart =
        content[..item.span.start].ends_with("\n\n") && content[item.span.end..].starts_with('\n');
    content[item.span.clone()].lines().count() + usize::from(stands_apart)
}

/// Such as `Suppliers 1002, Comp 12`.
fn largest(content: &str) -> String {
    let mut sizes = sizes(content);
    sizes.sort_by_key(|size| Reverse(size.lines));
    let named =
        sizes.iter().take(LARGEST_NAMED).map(|size| format!("{} {}", size.heading, size.lines));
    named.collect::<Vec<_>>().join(", ")
}

fn sizes(content: &str) -> Vec<Size> {
    let file = SeedFile::new(content);
    let mut open_flags = file.items("", Section::Flags);
    open_flags.retain(|item| item.entry.status == Status::Open);
    let open: usize = open_flags.into_iter().map(|item| content[item.span].lines().count()).sum();

    let mut sizes = Vec::new();
    for one in file.sections().filter(|one| one.section != Section::Seed) {
        let exempt = if one.section == Section::Flags { open } else { 0 };
        let heading = one.lines[0].title().to_owned();
        sizes.push(Size { heading, lines: one.lines.len().saturating_sub(exempt) });
    }

    let first = file.sections().next().map(|first| first.lines[0].number - 1);
    let lines = first.unwrap_or_else(|| content.lines().count());
    sizes.push(Size { heading: "the title".into(), lines });
    sizes
}
