//! Trouble with a file, kept as a value so that one bad file hides no other.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::id::EntryId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub file: String,
    pub line: usize,
    pub message: String,
    pub remedy: String,
    /// Whether the problem keeps entries from being recalled, so that the user must be told.
    pub hides_memory: bool,
}

impl Problem {
    pub fn new(
        file: impl Into<String>,
        line: usize,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self {
            file: file.into(),
            line,
            message: message.into(),
            remedy: remedy.into(),
            hides_memory: false,
        }
    }

    /// A problem with an entry.
    pub fn at(id: &EntryId, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(&id.path, id.line(), message, remedy)
    }

    /// A problem that keeps a whole file from being used.
    pub fn unreadable(
        file: impl Into<String>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self::new(file, 1, message, remedy).hiding_memory()
    }

    pub fn hiding_memory(self) -> Self {
        Self { hides_memory: true, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}; {}", self.file, self.line, self.message, self.remedy)
    }
}

impl std::error::Error for Problem {}
