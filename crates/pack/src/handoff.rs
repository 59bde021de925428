//! The handoff: what the last session left for the next, wherever the layout keeps it.

use std::path::PathBuf;

use chrono::{DateTime, Local, NaiveDate, NaiveDateTime};
use memkit_core::secrets::Allowlist;
use memkit_core::{Problem, hash, limits, paths, text};
use walkdir::{DirEntry, WalkDir};

use crate::format::handoff::{self, Role};
use crate::format::seed::SeedFile;
use crate::layout::{Part, Slot};
use crate::mode::Mode;
use crate::pack::Pack;
use crate::syntax::{imports, lines};

pub struct Handoff {
    /// The file's path, as entries and messages give it.
    pub shown: String,
    pub line: usize,
    /// The raw text, with no secret masked.
    pub text: String,
    /// The branch that it was written on, if that isn't the one which is checked out.
    pub other_branch: Option<String>,
    pub path: PathBuf,
    is_section: bool,
    allowlist: Allowlist,
}

/// The files of the handoffs that the user has left on each branch of a team's project.
pub(crate) fn of_branches(pack: &Pack) -> Vec<PathBuf> {
    let (Some(private), true) = (pack.private_in_use(), pack.has_private_diary()) else {
        return Vec::new();
    };
    let found = WalkDir::new(private.handoffs()).into_iter().flatten().map(DirEntry::into_path);
    found.filter(|file| file.extension().is_some_and(|ext| ext == "md") && file.is_file()).collect()
}

impl Handoff {
    /// The handoff that a session starts from, if any. A team's pack tries this branch's, then the
    /// latest of another branch, then the one from before it was a team's.
    pub fn read(pack: &Pack) -> Result<Option<Self>, Problem> {
        let found = Self::read_from(pack, &pack.slot(Part::Handoff))?;
        if found.is_some() || !pack.has_private_diary() {
            return Ok(found);
        }

        let modified = |file: &PathBuf| file.metadata().and_then(|file| file.modified()).ok();
        let latest = of_branches(pack).into_iter().max_by_key(modified);
        let Some(file) = latest else {
            return Self::read_from(pack, &pack.slot_in_layout(Part::Handoff));
        };
        let found = Self::read_from(pack, &Slot::File(file))?;
        let branch = |handoff: &Self| handoff.branch(pack).unwrap_or_else(|| "HEAD".to_owned());
        Ok(found.map(|handoff| Self { other_branch: Some(branch(&handoff)), ..handoff }))
    }

    /// The handoff that `pack` has for `branch`. Only a team's has one for each.
    pub fn of_branch(pack: &Pack, branch: &str) -> Option<Self> {
        let mut pack = pack.clone();
        if pack.has_private_diary() {
            pack = pack.in_mode(Mode::team_on(Some(branch.to_owned())));
        }
        Self::read_from(&pack, &pack.slot(Part::Handoff)).ok()?
    }

    /// The branch that it was written on, where the name of its file says so.
    pub fn branch(&self, pack: &Pack) -> Option<String> {
        let folder = pack.private()?.handoffs();
        let name = paths::slashed(&self.path.strip_prefix(folder).ok()?.with_extension(""));
        (name != "HEAD").then_some(name)
    }

    fn read_from(pack: &Pack, slot: &Slot) -> Result<Option<Self>, Problem> {
        Ok(pack.site().read(slot.path())?.map(|content| Self::in_slot(pack, slot, &content)))
    }

    /// The handoff in `content`, the text of the file that a close writes to.
    pub fn in_text(pack: &Pack, content: &str) -> Self {
        Self::in_slot(pack, &pack.slot(Part::Handoff), content)
    }

    fn in_slot(pack: &Pack, slot: &Slot, content: &str) -> Self {
        let whole = Self {
            shown: pack.site().shown(slot.path()),
            line: 1,
            text: content.to_owned(),
            other_branch: None,
            path: slot.path().to_owned(),
            is_section: false,
            allowlist: Allowlist::of_file(content),
        };
        let Slot::Section(_, section) = *slot else { return whole };

        let file = SeedFile::new(content);
        Self {
            line: file.lines(section).first().map_or(1, |heading| heading.number),
            text: file.body(section).trim_start().to_owned(),
            is_section: true,
            ..whole
        }
    }

    /// Cuts out the middle of a handoff that is far longer than any briefing.
    pub fn within_limit(mut self) -> Self {
        self.text = text::without_middle(&self.text, limits::PROMPT_END_BYTES).into_owned();
        self
    }

    /// Whether nobody has written a handoff yet.
    pub fn is_blank(&self) -> bool {
        handoff::is_blank(&lines::scan(&self.text))
    }

    /// The text that the agent is shown.
    pub fn visible(&self) -> String {
        lines::visible(&lines::scan(&self.masked()))
    }

    pub fn masked(&self) -> String {
        imports::restored(&self.allowlist.mask(&self.text))
    }

    /// Tells one close from another. An edit to the State or to a person's own sections keeps it.
    pub fn digest(&self) -> u64 {
        if handoff::words_of(&self.text, Role::Next).is_none() {
            return hash(&self.text);
        }
        let lines = lines::scan(&self.text);
        let stamp = (handoff::stamped_day(&lines), handoff::stamped_time(&lines));
        hash(format!("{stamp:?}{}", handoff::in_one_line(&self.text)))
    }

    /// The date that the handoff states, or else the day on which its file last changed.
    pub fn written(&self) -> Option<NaiveDate> {
        if let Some(day) = handoff::stamped_day(&lines::scan(&self.text)) {
            return Some(day);
        }
        Some(self.modified()?.date())
    }

    /// The latest time at which it may have been written.
    pub fn written_at(&self) -> Option<NaiveDateTime> {
        if let Some(minute) = handoff::stamped_time(&lines::scan(&self.text)) {
            return Some(minute + chrono::TimeDelta::seconds(59));
        }
        let day = self.written()?;
        self.modified().filter(|time| time.date() == day).or(day.and_hms_opt(23, 59, 59))
    }

    fn modified(&self) -> Option<NaiveDateTime> {
        let modified = self.path.metadata().ok()?.modified().ok()?;
        Some(DateTime::<Local>::from(modified).naive_local())
    }

    /// The problem to report if a merge has left its conflict markers in it.
    pub fn conflict(&self) -> Option<Problem> {
        let line = self.line + lines::first_conflict(&self.text)? - 1;
        let message = "holds two handoffs between a merge's conflict markers";
        let remedy = "keep what holds of each side, and remove the markers";
        Some(Problem::new(&self.shown, line, message, remedy).hiding_memory())
    }

    /// The problem to report if a merge has joined two handoffs.
    pub fn problem(&self) -> Option<Problem> {
        let message = "holds two handoffs, which a merge has joined";
        let remedy = "keep the next action that holds, or let the next `memkit close` replace both";
        let is_doubled = self.is_section && handoff::is_doubled(&self.text);
        is_doubled.then(|| Problem::new(&self.shown, self.line, message, remedy).hiding_memory())
    }
}
