//! The `memkit` command: parse, run, and turn the result into an exit status.

mod cli;
mod commands;
mod context;
mod embedded;
mod interview;
mod json;
mod mcp;
mod output;
mod profiles;

use std::process::ExitCode;

use memkit_core::Usage;

fn main() -> ExitCode {
    match cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<output::Findings>() => ExitCode::FAILURE,
        Err(error) => {
            output::error(&format!("{error:#}"));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}
