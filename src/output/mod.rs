//! Everything that is printed. Users' text loses its control characters here, colour honours
//! `NO_COLOR` and pipes, and a closed pipe ends the output quietly.

mod changes;
mod entries;
mod print;
mod progress;

pub(crate) use changes::{changes, diff, dry_run};
pub(crate) use entries::{about, accept_command, heading, headings, whole};
pub(crate) use print::{BOLD, DIM, GOOD, PLAIN, error, exact, json, line, styled, text, warn};
pub(crate) use progress::{busy, with_progress};
