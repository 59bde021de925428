//! The `memkit` command: parse, run, and turn the result into an exit status.

mod arguments;
mod cli;
mod commands;
mod consent;
mod context;
mod editor;
mod embedded;
mod interview;
mod json;
mod lookup;
mod mcp;
mod meaning;
mod output;
mod past;
mod profiles;
mod trial;
mod welcome;

use std::process::ExitCode;

use memkit_core::Failure;

use crate::commands::doctor::Findings;

fn main() -> ExitCode {
    match cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Findings>() => ExitCode::FAILURE,
        Err(error) => {
            output::error(&format!("{error:#}"));
            let is_usage = matches!(error.downcast_ref(), Some(Failure { is_usage: true, .. }));
            ExitCode::from(if is_usage { 2 } else { 1 })
        }
    }
}
