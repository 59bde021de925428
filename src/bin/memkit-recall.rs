//! The hook. It reads one payload, prints one JSON object or nothing, and always exits with 0:
//! status 2 would erase the user's prompt.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Result, ensure};
use memkit_core::{Env, limits, secrets, text};
use memkit_store::activity;

#[path = "../profiles.rs"]
mod profiles;

fn main() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == "--version") {
        return drop(writeln!(io::stdout(), r#"{{"version":"{}"}}"#, env!("CARGO_PKG_VERSION")));
    }
    // A panic's own message could quote the prompt, so only its place is kept.
    std::panic::set_hook(Box::new(|panic| {
        fault(&format!(
            "a bug in memkit, at {}",
            panic.location().map(ToString::to_string).unwrap_or_default()
        ));
        std::process::exit(0);
    }));
    if let Err(error) = run() {
        fault(&format!("{error:#}"));
    }
}

fn run() -> Result<()> {
    if io::stdin().is_terminal() {
        report("this is the hook that Claude Code runs; try `memkit --help`");
        return Ok(());
    }
    let mut payload = Vec::new();
    io::stdin().take(limits::PAYLOAD_BYTES + 1).read_to_end(&mut payload)?;
    if std::env::var_os("MEMKIT_DISABLE")
        .is_some_and(|value| !["", "0", "false"].iter().any(|off| value == *off))
        || payload.is_empty()
    {
        return Ok(());
    }
    ensure!(
        payload.len() as u64 <= limits::PAYLOAD_BYTES,
        "the hook's input is larger than the limit of 64 MiB"
    );
    let (output, problems) =
        memkit_recall::respond(&Env::from_process(profiles::BUILT_IN)?, &payload)?;
    problems.iter().take(10).for_each(|problem| report(&problem.to_string()));
    // If the client has gone, there is nobody to tell.
    drop(output.map(|output| io::stdout().write_all((output + "\n").as_bytes())));
    Ok(())
}

fn report(message: &str) {
    drop(writeln!(io::stderr(), "memkit: {}", secrets::mask(&text::inert(message))));
}

fn fault(message: &str) {
    report(message);
    if let Ok(env) = Env::from_process(&[]) {
        activity::record_fault(&env, message);
    }
}
