//! Takes the lines that have some words out of the handoffs and the archive.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::{Extent, SourceId, text};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::format::{self, Format};
use memkit_pack::source::FileSet;
use memkit_pack::syntax::phrase::Phrase;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, Source};

use super::texts::text_of;
use crate::kit::Kit;
use crate::ops::lookup::Place;

const EVERY_LINE: RangeInclusive<usize> = 1..=usize::MAX;

/// Some lines of a file that hold a handoff, or several old ones.
pub(super) struct HandoffLines {
    pub path: PathBuf,
    lines: RangeInclusive<usize>,
}

/// The current handoff, in a team that of each branch, and the archived ones in `all`.
pub(super) fn handoffs(
    kit: &Kit,
    transaction: &mut Transaction,
    all: &Catalog,
) -> Vec<HandoffLines> {
    let mut found = Vec::new();
    for source in kit.project.pack().map(Source::of_handoffs).unwrap_or_default() {
        for set in source.files {
            let FileSet::File { path, format } = set else { continue };
            let Ok(Some(text)) = transaction.read(&path) else { continue };
            let mut lines = EVERY_LINE;
            if format == Format::HandoffInSeed && source.id == SourceId::Project {
                let handoff = format::parse(format, "", &text).items.pop();
                let extent = handoff.map(|handoff| handoff.entry.id.extent);
                let Some(Extent::Lines { first, last }) = extent else { continue };
                // The first line is the section's heading.
                lines = first + 1..=last;
            }
            found.push(HandoffLines { path, lines });
        }
    }
    let old = all.files.values().filter(|file| holds_old_handoffs(&file.path));
    found.extend(old.map(|file| HandoffLines { path: file.path.clone(), lines: EVERY_LINE }));
    found
}

pub(super) fn holds_old_handoffs(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Archive::named(&name) == Some(Archive::Handoffs)
}

/// The first line with `words` in the files of `all`, as `path:line`, handoffs and archives aside.
pub(super) fn find_in_use(
    transaction: &mut Transaction,
    all: &Catalog,
    handoffs: &[HandoffLines],
    words: &Phrase,
) -> Option<String> {
    for (shown, file) in all.files.iter().filter(|(_, file)| file.source != SourceId::Archive) {
        let is_in_handoff = |line: &usize| {
            handoffs.iter().any(|one| one.path == file.path && one.lines.contains(line))
        };
        let lines = words.lines_in(&text_of(transaction, &file.path));
        let is_in_entry = |&line: &usize| {
            all.entries_of(shown).iter().any(|entry| entry.id.extent.contains(line))
        };
        if let Some(line) = lines.iter().find(|line| is_in_entry(line) && !is_in_handoff(line)) {
            return Some(format!("{shown}:{line}"));
        }
    }
    None
}

/// Cuts the lines with `words` that `is_meant` accepts out of `handoff`.
pub(super) fn cut_from_handoff(
    transaction: &mut Transaction,
    handoff: &HandoffLines,
    words: &Phrase,
    is_meant: impl Fn(&str) -> bool,
) -> Result<()> {
    cut(transaction, &handoff.path, words, |number, line| {
        handoff.lines.contains(&number) && is_meant(line)
    })
}

/// Cuts the lines with `words` out of the archive of each place.
pub(super) fn cut_from_archives(
    kit: &Kit,
    transaction: &mut Transaction,
    words: &Phrase,
) -> Result<()> {
    // The project's pack goes first, since its files must not get the reach of another place.
    for place in Place::all(kit).iter().rev() {
        place.enter(transaction);
        let catalog = transaction.entries_also(&place.sources(), Wanted::Everything);
        for file in catalog.files.values().filter(|file| file.source == SourceId::Archive) {
            cut(transaction, &file.path, words, |_, _| true)?;
        }
    }
    Ok(())
}

fn cut(
    transaction: &mut Transaction,
    file: &Path,
    words: &Phrase,
    is_meant: impl Fn(usize, &str) -> bool,
) -> Result<()> {
    let text = text_of(transaction, file);
    let found = words.lines_in(&text);
    let mut rest = String::new();
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        if !found.contains(&number) || !is_meant(number, line) {
            rest += line;
        } else if let Some(heading) = erased_heading(line, words) {
            rest += &heading;
        }
    }
    if rest == text { Ok(()) } else { transaction.write(file, rest) }
}

/// A heading stays, with its date, so that what is under it doesn't join what is above.
fn erased_heading(line: &str, words: &Phrase) -> Option<String> {
    let marks = line.split(' ').next().filter(|marks| marks.starts_with('#'))?;
    let dated = line.split(char::is_alphabetic).next().filter(|dated| !words.is_in(dated));
    let start = dated.unwrap_or(marks).trim_end();
    marks.bytes().all(|mark| mark == b'#').then(|| format!("{start} (erased)\n"))
}

/// Whether `line` says nothing that `text` doesn't.
pub(super) fn is_copied_from(line: &str, text: &str) -> bool {
    text::spaced_words(text).contains(&text::spaced_words(line))
}
