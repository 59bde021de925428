//! Prints text in styles. Write errors are ignored, since they mean that the reader has gone.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use memkit_core::secrets;
use memkit_core::text::strip_controls;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default();

pub(crate) fn text(text: &str) {
    exact(&strip_controls(text));
}

/// Prints `text` byte for byte, for output that a program reads.
pub(crate) fn exact(text: &str) {
    _ = std::io::stdout().write_all(text.as_bytes());
}

pub(crate) fn line(line: &str) {
    text(&format!("{line}\n"));
}

/// One line, made of parts in different styles.
pub(crate) fn styled(parts: &[(Style, &str)]) {
    let mut line = String::new();
    for (style, part) in parts {
        line += &format!("{style}{}{style:#}", strip_controls(part));
    }
    _ = writeln!(anstream::stdout(), "{line}");
}

pub(crate) fn json(value: &impl serde::Serialize) -> Result<()> {
    line(&serde_json::to_string_pretty(value)?);
    Ok(())
}

pub(crate) fn warn(message: &str) {
    labelled(CAUTION, "warning", message);
}

pub(crate) fn error(message: &str) {
    labelled(BAD, "error", message);
}

fn labelled(style: Style, label: &str, message: &str) {
    let message = strip_controls(message);
    _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", secrets::mask(&message));
}
