//! What `doctor` found. These types are also what `doctor --json` prints.

use memkit_core::{EntryId, Problem};
use serde::Serialize;

use crate::learning::WaitingNote;
use crate::reports::cost::StartCost;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// What could be better, and doesn't fail `doctor`.
    pub suggestions: Vec<Finding>,
    /// Worth knowing, but no fault.
    pub remarks: Vec<String>,
    #[serde(flatten)]
    pub start: StartCost,
    /// The folder with the private entries, or where it would go.
    pub private_folder: Option<String>,
    /// Whether passes run in the background here.
    pub is_learning: bool,
    /// No fault either: the user may well leave them waiting.
    pub needs_yes: Vec<WaitingNote>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub check: Check,
    pub file: String,
    pub line: usize,
    pub message: String,
    pub remedy: String,
    /// Whether `--fix` mends it.
    pub fixable: bool,
}

/// The kinds of finding. Programs rely on their names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Unreadable,
    Secret,
    Conflict,
    NoWhy,
    Duplicate,
    DeadLink,
    MissingFile,
    TooLong,
    SeedChanged,
    OutdatedLine,
    NotInIndex,
    IndexTooLong,
    Trigger,
    TooManyAlways,
    Profile,
    Settings,
    Hook,
    HookDoubled,
    Fault,
    AgentsHidden,
    Unclear,
    Merged,
    StaleLine,
    Snippet,
    IndexOverBudget,
    Orphaned,
    Personal,
}

impl Check {
    /// Whether the finding is the same for everybody, and not about this machine's set-up.
    pub(crate) fn is_about_entries(self) -> bool {
        !matches!(
            self,
            Self::Settings | Self::Hook | Self::HookDoubled | Self::Fault | Self::Orphaned
        )
    }
}

impl Report {
    pub(super) fn add(&mut self, check: Check, problem: Problem) {
        self.findings.push(Finding::new(check, problem));
    }

    pub(super) fn suggest(&mut self, check: Check, problem: Problem) {
        self.suggestions.push(Finding::new(check, problem));
    }

    /// Whether the entry is already reported as a duplicate or as left by a merge.
    pub(super) fn has_duplicate(&self, id: &EntryId) -> bool {
        self.findings.iter().any(|Finding { check, file, line, .. }| {
            matches!(check, Check::Duplicate | Check::Merged)
                && *file == id.path
                && *line == id.line()
        })
    }

    /// Adds a finding that `--fix` mends.
    pub(super) fn add_fixable(&mut self, check: Check, problem: Problem) {
        self.findings.push(Finding { fixable: true, ..Finding::new(check, problem) });
    }
}

impl Finding {
    fn new(check: Check, problem: Problem) -> Self {
        let Problem { file, line, message, remedy, .. } = problem;
        Self { check, file, line, message, remedy, fixable: false }
    }
}
