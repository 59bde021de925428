//! Files that are wholly ours until the user edits them. One that they have edited is theirs, and
//! is neither updated nor removed.

use std::path::Path;

use anyhow::Result;
use memkit_core::hash;
use memkit_pack::transaction::Transaction;

/// How the file's language writes a comment.
#[derive(Clone, Copy)]
pub(crate) struct Comment {
    opening: &'static str,
    closing: &'static str,
}

pub(super) const MARKDOWN: Comment = Comment { opening: "<!-- memkit:", closing: " -->" };
pub(crate) const SCRIPT: Comment = Comment { opening: "// memkit:", closing: "" };

impl Comment {
    pub(crate) fn write(
        self,
        transaction: &mut Transaction,
        file: &Path,
        text: &str,
    ) -> Result<()> {
        if transaction.read(file)?.is_none_or(|content| self.is_unedited(&content)) {
            transaction.write(file, format!("{text}{}", self.seal(text)))?;
        }
        Ok(())
    }

    pub(crate) fn remove(self, transaction: &mut Transaction, file: &Path) -> Result<()> {
        if self.is_unedited(&transaction.text(file)?) {
            transaction.remove(file)?;
        }
        Ok(())
    }

    /// A last line that shows whether the text above it is still as we wrote it.
    fn seal(self, text: &str) -> String {
        format!("{}{:016x}{}\n", self.opening, hash(text), self.closing)
    }

    pub(crate) fn is_unedited(self, content: &str) -> bool {
        content.rfind(self.opening).is_some_and(|at| content[at..] == self.seal(&content[..at]))
    }
}
