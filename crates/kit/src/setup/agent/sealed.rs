//! Files that are wholly ours until the user edits them. One that they have edited is theirs, and
//! is neither updated nor removed.

use std::path::Path;

use anyhow::Result;
use memkit_core::hash;
use memkit_pack::transaction::Transaction;

/// The comment syntax of a checksum line, in the file's language.
#[derive(Clone, Copy)]
pub(crate) struct Seal {
    opening: &'static str,
    closing: &'static str,
}

pub(super) const MARKDOWN: Seal = Seal { opening: "<!-- memkit:", closing: " -->" };
pub(crate) const SCRIPT: Seal = Seal { opening: "// memkit:", closing: "" };

impl Seal {
    pub(super) fn write(
        self,
        transaction: &mut Transaction,
        file: &Path,
        text: &str,
    ) -> Result<()> {
        if transaction.read(file)?.is_none_or(|content| self.is_unedited(&content)) {
            transaction.write(file, format!("{text}{}", self.line_for(text)))?;
        }
        Ok(())
    }

    pub(super) fn remove(self, transaction: &mut Transaction, file: &Path) -> Result<()> {
        if self.is_unedited(&transaction.text(file)?) {
            transaction.remove(file)?;
        }
        Ok(())
    }

    /// A last line that shows whether the text above it is still as we wrote it.
    fn line_for(self, text: &str) -> String {
        format!("{}{:016x}{}\n", self.opening, hash(text), self.closing)
    }

    pub(crate) fn is_unedited(self, content: &str) -> bool {
        content.rfind(self.opening).is_some_and(|at| content[at..] == self.line_for(&content[..at]))
    }
}
