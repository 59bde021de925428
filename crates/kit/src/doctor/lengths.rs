//! The limits on a handoff, on a state file and on a seed file, which hand edits can pass.

use std::process::Command;

use memkit_core::{Problem, disk, text};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::handoff::Handoff;
use memkit_pack::syntax::lines::{self, Class};
use memkit_pack::{Pack, Part};

use super::report::{Check, Report};
use crate::ops::seed::lesson::MAX_LESSONS;
use crate::ops::seed::limits::{self, MAX_LINES};

const STATE_LINE_LIMIT: usize = 15;
/// About half of a briefing, which the handoff shares with the open items and the diary.
const HANDOFF_UNITS: usize = 4000;

pub(super) fn check(pack: &Pack, report: &mut Report) {
    let site = pack.site();
    if let Ok(Some(handoff)) = Handoff::read(pack) {
        check_handoff(&handoff, report);
    }
    if pack.layout.has_state_file() {
        let path = pack.path(Part::State);
        check_state(&site.shown(&path), &site.text_or_empty(&path), report);
    }
    if let Some(path) = pack.seed_file()
        && let Ok(Some(content)) = site.read(&path)
    {
        check_seed_file(pack, &site.shown(&path), &content, report);
    }
}

fn check_handoff(handoff: &Handoff, report: &mut Report) {
    let length = text::utf16_len(&handoff.visible());
    if length > HANDOFF_UNITS {
        let message = format!(
            "is too long, at {length} characters: past {HANDOFF_UNITS} the briefing may cut it"
        );
        let remedy = "move what lasts into notes, and what happened into the diary";
        report.add(Check::TooLong, Problem::new(&handoff.shown, handoff.line, message, remedy));
    }
}

fn check_state(file: &str, content: &str, report: &mut Report) {
    let count = lines::scan(content).iter().filter(|line| line.class == Class::Text).count();
    if count >= STATE_LINE_LIMIT {
        let message = format!("has {count} lines, and must stay under {STATE_LINE_LIMIT}");
        report.add(Check::TooLong, Problem::new(file, 1, message, "shorten it"));
    }
}

fn check_seed_file(pack: &Pack, file: &str, content: &str, report: &mut Report) {
    let count = limits::counted_lines(content);
    if count > MAX_LINES {
        let message = format!("has {count} lines that count, of {MAX_LINES}");
        let remedy = "shorten it, or run `memkit seed respawn`";
        report.add(Check::TooLong, Problem::new(file, 1, message, remedy));
    }

    let parsed = SeedFile::new(content);
    let line_of = |section| parsed.lines(section).first().map_or(1, |heading| heading.number);
    if parsed.items("", Section::Lessons).len() > MAX_LESSONS {
        let message = "has more than ten lessons";
        let remedy = "move a proven one into the standing prompt";
        report.add(Check::TooLong, Problem::new(file, line_of(Section::Lessons), message, remedy));
    }

    if let Some(old) = committed(pack, file)
        && !only_adds(&SeedFile::new(&old).seed(), &parsed.seed())
    {
        let message = "the seed differs from the one in git, and not just by additions";
        let remedy = format!("see `git diff HEAD -- {file}`, and put it back");
        report.add(Check::SeedChanged, Problem::new(file, line_of(Section::Seed), message, remedy));
    }
}

/// The file's text in git's last commit.
fn committed(pack: &Pack, file: &str) -> Option<String> {
    let mut git = Command::new("git");
    git.arg("-C").arg(&pack.site().root).args(["cat-file", "blob", &format!("HEAD:./{file}")]);
    let output = git.output().ok()?;
    output.status.success().then(|| disk::decode(&output.stdout))
}

/// Whether `new` is `old` with nothing but whole lines after it.
fn only_adds(old: &str, new: &str) -> bool {
    old.is_empty() || format!("{new}\n").starts_with(&format!("{old}\n"))
}
