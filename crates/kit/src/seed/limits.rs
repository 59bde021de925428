//! Keeps the seed file within its line limits, by moving the oldest of what matters least.

use anyhow::{Result, bail};
use memkit_core::Status;
use memkit_pack::draft::Draft;
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Archive, Item, lines};

use crate::{Kit, archive};

pub(crate) const MOST_LINES: usize = 1000;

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
        goes: |item| item.weight == memkit_pack::format::Weight::Minor,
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

/// The lines of each section that count, by its heading. The seed and open flags don't.
fn by_section(content: &str) -> Vec<(String, usize)> {
    let file = SeedFile::new(content);
    let open =
        file.items("", Section::Flags).into_iter().filter(|item| item.entry.status == Status::Open);
    let open: usize = open.map(|item| content[item.span].lines().count()).sum();
    let top = file
        .sections()
        .next()
        .map_or(content.lines().count(), |section| section.lines[0].number - 1);
    let counted = file.sections().filter(|section| section.section != Section::Seed).map(
        |memkit_pack::seed::SectionLines { section, lines }| {
            (
                lines[0].title().to_owned(),
                lines.len().saturating_sub(if section == Section::Flags { open } else { 0 }),
            )
        },
    );
    counted.chain([("the title".to_owned(), top)]).collect()
}

pub(crate) fn counted(content: &str) -> usize {
    by_section(content).iter().map(|section| section.1).sum()
}

/// `content` without what the limits move to the archive.
pub(super) fn hold(kit: &Kit, draft: &mut Draft, mut content: String) -> Result<String> {
    for step in &STEPS {
        let Some(mut excess) =
            counted(&content).checked_sub(step.lines).filter(|&excess| excess > 0)
        else {
            break;
        };
        let mut items = SeedFile::new(&content).items("", step.section);
        items.retain(step.goes);
        items.sort_by_key(|item| item.entry.day());
        let mut spans = Vec::new();
        for item in items {
            // An empty line after it goes with it, where one stands before it too.
            let gap = content[..item.span.start].ends_with("\n\n")
                && content[item.span.end..].starts_with('\n');
            excess = excess
                .saturating_sub(content[item.span.clone()].lines().count() + usize::from(gap));
            match (step.archive, item.entry.day()) {
                (Archive::Diary, Some(day)) => archive::append(
                    kit,
                    draft,
                    step.archive,
                    &format!("## {day}\n{}", lines::escape(&item.entry.body)),
                )?,
                (Archive::Diary, None) => {
                    archive::keep(kit, draft, step.archive, "Earlier session", &item.entry.body)?
                }
                _ => archive::append(kit, draft, step.archive, &content[item.span.clone()])?,
            }
            spans.push(item.span);
            if excess == 0 {
                break;
            }
        }
        content = lines::remove(&content, spans);
    }
    if counted(&content) > MOST_LINES {
        let mut sections = by_section(&content);
        sections.sort_by_key(|section| std::cmp::Reverse(section.1));
        let sizes: Vec<String> =
            sections.iter().take(5).map(|(title, lines)| format!("{title} {lines}")).collect();
        bail!(
            "Cannot write to memory, line limit reached: {} lines of {MOST_LINES} ({}). Shorten the largest by hand, or run `memkit seed respawn`",
            counted(&content),
            sizes.join(", ")
        );
    }
    Ok(content)
}
