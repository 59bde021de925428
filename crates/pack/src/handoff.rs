//! The handoff: what the last session left for the next, wherever the layout keeps it.

use std::path::PathBuf;

use chrono::{DateTime, Local, NaiveDate};
use memkit_core::secrets::Cleared;
use memkit_core::{Problem, hash, limits, text};

use crate::format::handoff;
use crate::format::seed::SeedFile;
use crate::layout::{Part, Slot};
use crate::pack::Pack;
use crate::syntax::{imports, lines};

pub struct Handoff {
    /// Its file, as entries and messages give it.
    pub shown: String,
    pub line: usize,
    /// As it stands in the file.
    pub text: String,
    path: PathBuf,
    is_section: bool,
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
            return Self {
                shown,
                line: 1,
                text: content.to_owned(),
                path,
                is_section: false,
                cleared,
            };
        };

        let file = SeedFile::new(content);
        let line = file.lines(section).first().map_or(1, |heading| heading.number);
        Self {
            shown,
            line,
            text: file.body(section).trim_start().to_owned(),
            path,
            is_section: true,
            cleared,
        }
    }

    /// Without the middle, if it is far longer than any briefing.
    pub fn within_limit(mut self) -> Self {
        self.text = text::without_middle(&self.text, limits::PROMPT_END_BYTES).into_owned();
        self
    }

    /// Whether nobody has written anything in it yet.
    pub fn is_blank(&self) -> bool {
        handoff::is_blank(&lines::scan(&self.text))
    }

    /// What the agent is shown of it.
    pub fn visible(&self) -> String {
        lines::visible(&lines::scan(&self.masked()))
    }

    pub fn masked(&self) -> String {
        imports::restored(&self.cleared.mask(&self.text))
    }

    pub fn digest(&self) -> u64 {
        hash(&self.text)
    }

    /// The day that it says it was written, or else the day that its file last changed.
    pub fn written(&self) -> Option<NaiveDate> {
        if let Some(day) = handoff::stamped_day(&lines::scan(&self.text)) {
            return Some(day);
        }
        let modified = self.path.metadata().ok()?.modified().ok()?;
        Some(DateTime::<Local>::from(modified).date_naive())
    }

    /// What a merge has left in it, for the user to hear of.
    pub fn problem(&self) -> Option<Problem> {
        let message = "holds two handoffs, which a merge has joined";
        let remedy = "keep the next action that holds, or let the next `memkit close` replace both";
        let is_doubled = self.is_section && handoff::is_doubled(&self.text);
        is_doubled.then(|| Problem::new(&self.shown, self.line, message, remedy).hiding())
    }
}
