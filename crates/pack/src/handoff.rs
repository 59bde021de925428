//! The handoff: what the last session left for the next, wherever the layout keeps it.

use std::path::PathBuf;

use chrono::{DateTime, Local, NaiveDate};
use memkit_core::secrets::Cleared;
use memkit_core::{Problem, dates, hash, text};

use crate::format::seed::SeedFile;
use crate::layout::{Part, Slot};
use crate::pack::Pack;
use crate::syntax::lines::{self, Class, Line};

/// How a line starts that says when the handoff was written.
const STAMP_LABELS: [&str; 6] =
    [" updated ", " last updated ", " written ", " date ", " last session ", " as of "];
/// A heading with one of these is over the state: `## Status`, `## Where we are`.
const STATE_WORDS: [&str; 3] = [" state ", " status ", " where "];

pub struct Handoff {
    /// Its file, as entries and messages give it.
    pub shown: String,
    pub line: usize,
    /// As it stands in the file.
    pub text: String,
    path: PathBuf,
    cleared: Cleared,
}

impl Handoff {
    /// `None` if the pack has no such file.
    pub fn read(pack: &Pack) -> Result<Option<Self>, Problem> {
        let content = pack.site().read(&pack.path(Part::Handoff))?;
        Ok(content.map(|content| Self::in_text(pack, &content)))
    }

    /// The handoff in `content`, the text of the file that holds it.
    pub fn in_text(pack: &Pack, content: &str) -> Self {
        let slot = pack.slot(Part::Handoff);
        let path = slot.path().to_owned();
        let shown = pack.site().shown(&path);
        let cleared = Cleared::by(content);
        let Slot::Section(_, section) = slot else {
            return Self { shown, line: 1, text: content.to_owned(), path, cleared };
        };

        let file = SeedFile::new(content);
        let line = file.lines(section).first().map_or(1, |heading| heading.number);
        Self { shown, line, text: file.body(section).trim_start().to_owned(), path, cleared }
    }

    /// Whether nobody has written anything in it yet.
    pub fn is_blank(&self) -> bool {
        let is_text = |line: &Line| matches!(line.class, Class::Text | Class::Fenced);
        lines::scan(&self.text).into_iter().filter(is_text).all(|line| is_only_a_label(line.text))
    }

    /// What the agent is shown of it.
    pub fn visible(&self) -> String {
        lines::visible(&lines::scan(&self.masked()))
    }

    pub fn masked(&self) -> String {
        self.cleared.mask(&self.text).into_owned()
    }

    pub fn digest(&self) -> u64 {
        hash(&self.text)
    }

    /// The day that it says it was written, or else the day that its file last changed.
    pub fn written(&self) -> Option<NaiveDate> {
        if let Some(day) = lines::scan(&self.text).iter().find_map(stated_day) {
            return Some(day);
        }
        let modified = self.path.metadata().ok()?.modified().ok()?;
        Some(DateTime::<Local>::from(modified).date_naive())
    }

    /// The text under the heading that names the state, for a handoff that keeps the old one.
    pub fn state(&self) -> String {
        let lines = lines::scan(&self.text);
        let Some(heading) = lines.iter().position(is_state_heading) else { return String::new() };
        let under = &lines[heading + 1..];
        let end = under.iter().position(|line| matches!(line.class, Class::Heading(..=2)));
        lines::visible(&under[..end.unwrap_or(under.len())])
    }
}

/// What a template leaves: `- **Next action:**`, or `Updated: 2026-03-02`.
fn is_only_a_label(line: &str) -> bool {
    line.trim_end_matches([' ', '*']).ends_with(':') || line.starts_with("Updated:")
}

/// The day in `Updated: 2026-03-02`, `# Handoff, 2 March 2026` or `**2026-03-02** Fixed it`. One in
/// the middle of a sentence is about something else.
fn stated_day(line: &Line) -> Option<NaiveDate> {
    if !line.is_content() {
        return None;
    }
    let found = dates::find(line.text)?;
    let words = text::spaced_words(line.text);
    let is_stamp = STAMP_LABELS.iter().any(|label| words.starts_with(label))
        || matches!(line.class, Class::Heading(_))
        || found.range.start <= 2;
    if is_stamp { found.day() } else { None }
}

fn is_state_heading(line: &Line) -> bool {
    let words = text::spaced_words(line.title());
    matches!(line.class, Class::Heading(2..)) && STATE_WORDS.iter().any(|word| words.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn handoff(text: &str) -> Handoff {
        Handoff {
            shown: String::new(),
            line: 1,
            text: text.into(),
            path: PathBuf::new(),
            cleared: Cleared::default(),
        }
    }

    #[test]
    fn says_when_it_was_written() {
        for (text, expected) in [
            ("Updated: 2026-03-02 14:05", Some("2026-03-02")),
            ("# Handoff, 2 March 2026", Some("2026-03-02")),
            ("Due on 2027-01-01.\n**2026-03-02** Fixed it.", Some("2026-03-02")),
            ("<!-- 2026-03-02 -->\nThe lease ends on 2027-01-01.", None),
        ] {
            assert_eq!(handoff(text).written().map(|day| day.to_string()).as_deref(), expected);
        }
    }

    #[test]
    fn a_template_is_blank() {
        assert!(
            handoff("# Wake-up\n<!-- Say it -->\nUpdated: 2026-03-02\n- **Next:**\n").is_blank()
        );
        assert!(!handoff("- **Next:** rest").is_blank());
    }

    #[test]
    fn the_state_runs_to_the_next_section() {
        let text = "# Status\nNo.\n## Where we are\nHalf done.\n### Web\nDone.\n## Next\nRest.";
        assert_eq!(handoff(text).state(), "Half done.\n### Web\nDone.");
    }
}
