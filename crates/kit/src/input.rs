//! Checks the text that a command is given, before any of it is written. In each function, `what`
//! names the text in an error.

use anyhow::{Result, ensure};
use memkit_core::{Check, Hint, When, fail, limits, placeholder, secrets, text, usage};

/// Left free in a note's file for its front matter.
const FRONT_MATTER_BYTES: u64 = 4096;

/// Whether a command's text is checked for secrets.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Checked,
    /// The user has said that what looks like a secret in it is none.
    NotSecret,
}

impl Input {
    /// `value` without control characters or space at its ends. It is an error if it holds a
    /// secret.
    pub(crate) fn clean(self, what: &str, value: &str) -> Result<String> {
        ensure!(
            value.len() as u64 <= limits::NOTE_BYTES - FRONT_MATTER_BYTES,
            "{what} is larger than the limit of 4 MiB; keep what matters, and leave the bulk in a \
            file of its own"
        );
        let value = text::strip_controls(&text::unix_lines(value)).trim().to_owned();
        placeholder::refuse(what, &value)?;
        if self == Self::Checked
            && let Some(secret) = secrets::find(&value).first()
        {
            fail!(
                "{what} holds a secret ({}), so nothing was written; say where it is kept, not \
                what it is. If it is none, the user can write it with {}",
                secret.kind,
                Hint::run("--not-secret COMMAND")
            );
        }
        Ok(value)
    }

    /// Like [`Self::clean`], on one line.
    pub(crate) fn line(self, what: &str, value: &str) -> Result<String> {
        self.clean(what, &text::one_line(value))
    }

    /// Like [`Self::clean`], for text that may not be empty.
    pub(crate) fn required(self, what: &str, value: &str) -> Result<String> {
        let value = self.clean(what, value)?;
        if value.is_empty() {
            let how = Hint::ShellOnly("; give it as an argument, or with `-` on standard input");
            usage!("{what} is empty{}", how);
        }
        Ok(value)
    }

    /// Each value on one line, without empty ones and repeats.
    pub(crate) fn list(self, what: &str, values: &[String]) -> Result<Vec<String>> {
        let mut cleaned = Vec::new();
        for value in values {
            let value = self.line(what, value)?;
            if !value.is_empty() && !cleaned.contains(&value) {
                cleaned.push(value);
            }
        }
        Ok(cleaned)
    }

    /// Cleans the lists and the checks of `given`. Fails if one could never match.
    pub(crate) fn when(self, given: &When) -> Result<When> {
        let mut cleaned = given.clone();
        for (key, values) in given.lists() {
            cleaned[key] = self.list(&format!("a {}", key.spec().noun), values)?;
        }
        cleaned.checks.clear();
        for check in &given.checks {
            cleaned.add_checks([self.check(check)?]);
        }
        if let Some(fault) = cleaned.faults().first() {
            usage!("{}; {}", fault.message, fault.remedy);
        }
        Ok(cleaned)
    }

    /// A pattern is only searched for secrets, since its spaces and line ends count.
    fn check(self, given: &Check) -> Result<Check> {
        let mut check = given.clone();
        if check.unreadable.is_some() {
            self.clean("a check", &check.to_string())?;
        }
        for step in check.at.iter_mut().chain(&mut check.after).chain(&mut check.unless) {
            step.values = self.list("a check", &step.values)?;
            if step.values.is_empty() && !step.kind.is_message() {
                usage!("in the check `{given}`, `{}` is empty; give it a value", step.kind);
            }
            for pattern in step.has.iter().chain(&step.lacks) {
                self.clean("a check", pattern.as_str())?;
            }
        }
        Ok(check)
    }
}
