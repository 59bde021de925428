//! Checks the text that a command is given, before any of it is written.

use anyhow::{Result, bail};
use memkit_core::{limits, secrets, text, usage};

/// `value` without control characters or space at its ends. `what` names it in an error.
pub(crate) fn clean(what: &str, value: &str) -> Result<String> {
    if value.len() as u64 > limits::NOTE_BYTES - 4096 {
        bail!(
            "{what} is larger than the limit of 4 MiB; keep the fact, and leave the bulk in a file of its own"
        );
    }
    let value = text::inert(&text::unix_lines(value)).trim().to_owned();
    if let Some(secret) = secrets::find(&value).first() {
        bail!(
            "{what} holds a secret ({}), so nothing was written; say where it is kept, not what it is",
            secret.kind
        );
    }
    Ok(value)
}

pub(crate) fn required(what: &str, value: &str) -> Result<String> {
    let value = clean(what, value)?;
    if value.is_empty() {
        usage!("{what} is empty; give it as an argument, or with `-` on standard input");
    }
    Ok(value)
}

/// Each value on one line, without empty ones and repeats.
pub(crate) fn list(what: &str, values: &[String]) -> Result<Vec<String>> {
    let mut cleaned = Vec::new();
    for value in values {
        let value = clean(what, &text::one_line(value))?;
        cleaned.extend((!value.is_empty() && !cleaned.contains(&value)).then_some(value));
    }
    Ok(cleaned)
}

pub(crate) fn triggers(triggers: &memkit_core::Triggers) -> Result<memkit_core::Triggers> {
    let cleaned = memkit_core::Triggers {
        keywords: list("a keyword", &triggers.keywords)?,
        paths: list("a path", &triggers.paths)?,
        commands: list("a command", &triggers.commands)?,
        ..triggers.clone()
    };
    if let Some((cause, remedy)) = crate::doctor::trigger_faults(&cleaned).into_iter().next() {
        usage!("{cause}; {remedy}");
    }
    Ok(cleaned)
}
