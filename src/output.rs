//! Everything that is printed. Users' text loses its control characters here, colour honours
//! `NO_COLOR` and pipes, and a closed pipe ends the output quietly.

use std::fmt;
use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use memkit_core::text::inert;
use memkit_core::{Entry, Status, secrets};
use memkit_pack::draft::Change;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
/// Work that takes longer than this shows its progress.
const PATIENCE: Duration = Duration::from_secs(1);

/// The failure of a command that has already said what is wrong.
#[derive(Debug)]
pub(crate) struct Findings;

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("there are findings")
    }
}

impl std::error::Error for Findings {}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

pub(crate) fn text(text: &str) {
    exact(&inert(text));
}

/// For output that a program reads, and that must not change by a byte.
pub(crate) fn exact(text: &str) {
    drop(std::io::stdout().write_all(text.as_bytes()));
}

pub(crate) fn line(line: &str) {
    text(&format!("{line}\n"));
}

/// One line, made of parts in different styles.
pub(crate) fn styled(parts: &[(Style, &str)]) {
    let line: String =
        parts.iter().map(|(style, part)| format!("{style}{}{style:#}", inert(part))).collect();
    drop(writeln!(anstream::stdout(), "{line}"));
}

pub(crate) fn json(value: &impl serde::Serialize) -> Result<()> {
    exact(&(serde_json::to_string_pretty(value)? + "\n"));
    Ok(())
}

pub(crate) fn warn(message: &str) {
    labelled(AnsiColor::Yellow.on_default(), "warning", message);
}

pub(crate) fn error(message: &str) {
    labelled(BAD, "error", message);
}

fn labelled(style: Style, label: &str, message: &str) {
    drop(writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        secrets::mask(&inert(message))
    ));
}

pub(crate) fn diff(changes: &[Change]) {
    for Change { name, before, after } in changes {
        let [old, new] = [before, after]
            .map(|content| secrets::mask(content.as_deref().unwrap_or("")).into_owned());
        let label = |content: &Option<String>, side: &str| {
            format!("{name} ({})", if content.is_some() { side } else { "no such file" })
        };
        let diff = similar::TextDiff::configure()
            .timeout(PATIENCE)
            .diff_lines(&old, &new)
            .unified_diff()
            .missing_newline_hint(false)
            .header(&label(before, "before"), &label(after, "after"))
            .to_string();
        for (index, line) in diff.lines().enumerate() {
            let style = [("+", GOOD), ("-", BAD), ("@@", DIM)]
                .into_iter()
                .find(|kind| line.starts_with(kind.0))
                .map_or(PLAIN, |kind| kind.1);
            styled(&[(if index < 2 { BOLD } else { style }, line)]);
        }
    }
}

pub(crate) fn dry_run(changes: &[Change]) {
    diff(changes);
    line("Dry run: nothing was written.");
}

/// A line for each file: created, updated or removed.
pub(crate) fn changes(changes: &[Change]) {
    for change in changes {
        let verb = if change.before.is_none() {
            "created"
        } else if change.after.is_none() {
            "removed"
        } else {
            "updated"
        };
        styled(&[(GOOD, &format!("  {verb}  ")), (PLAIN, &change.name)]);
    }
}

/// An entry's kind, date and status.
pub(crate) fn about(entry: &Entry) -> String {
    let status = (entry.status != Status::Final).then(|| entry.status.to_string());
    let parts = [
        Some(entry.kind.to_string()),
        entry.date.clone(),
        status,
        entry.triggers.due.map(|due| format!("due {due}")),
        entry.owner.as_ref().map(|owner| format!("owner {owner}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// An entry on one line.
pub(crate) fn heading(entry: &Entry) {
    styled(&[
        (BOLD, &entry.id.to_string()),
        (PLAIN, &format!("  {}  ", memkit_core::text::one_line(&entry.title))),
        (DIM, &format!("({})", about(entry))),
    ]);
}

/// Runs `work`, with a spinner if it takes a while.
pub(crate) fn busy<T>(label: &str, work: impl FnOnce() -> T) -> T {
    with_progress(label, |_| work())
}

/// Runs `work`, which may report how much is done of how much. On a terminal, a bar appears once
/// it has taken a while.
pub(crate) fn with_progress<T>(label: &str, work: impl FnOnce(&dyn Fn(u64, u64)) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(&|_, _| {});
    }
    let style = |template| ProgressStyle::with_template(template).expect("the template is valid");
    let bar =
        ProgressBar::hidden().with_message(label.to_owned()).with_style(style("{spinner} {msg}"));
    let (finished, waiting) = mpsc::channel::<()>();
    let value = std::thread::scope(|scope| {
        let shown = bar.clone();
        scope.spawn(move || {
            if waiting.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.enable_steady_tick(Duration::from_millis(100));
            }
        });
        // Dropped when the work ends, even in a panic, which ends the wait above.
        let _finished = finished;
        work(&|done, total| {
            bar.set_style(style("{msg} {wide_bar} {percent}%"));
            bar.set_length(total);
            bar.set_position(done);
        })
    });
    bar.finish_and_clear();
    value
}
