//! The reminders that there are, and their wording.

use std::fmt;

use memkit_core::text;

use crate::render;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reminder {
    /// The user has asked for something to be remembered.
    SaveRequest,
    /// This many files have changed since the last diary entry.
    LogChanges(usize),
    /// Holds a sentence on how many notes have no cues or triggers.
    TendNotes(String),
    /// Holds the `cue` command, without its cues, for the note that the agent has just written.
    AddCues(String),
}

impl fmt::Display for Reminder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let advice = match self {
            Self::SaveRequest => "if the user wants this kept, save it now with `memkit note`, \
                with its why and cues"
                .to_owned(),
            Self::LogChanges(files) => format!(
                "{files} files have changed since the last diary entry; add one with `memkit log`"
            ),
            Self::TendNotes(notes) => {
                format!("{notes}. Offer the user to run the memkit-tend-memory skill")
            }
            Self::AddCues(command) => format!(
                "this note doesn't say when it applies. Run `{command} CUE…` with five cues (what \
                the user might type when it matters), and --command, --path or --always where they \
                fit"
            ),
        };
        write!(f, "Reminder from memkit: {}.", render::safe(&text::one_line(&advice)))
    }
}
