//! The hook. It reads one payload, prints one JSON object or nothing, and always exits with 0:
//! status 2 would erase the user's prompt. If the client has gone there is nobody to tell, so no
//! failure to print is an error.

use std::io::{self, IsTerminal, Read, Write};
use std::panic::PanicHookInfo;

use anyhow::{Context, Result, ensure};
use memkit_agent::Agent;
use memkit_agent::headless::IN_PASS_VARIABLE;
use memkit_core::{Env, limits, secrets, text};
use memkit_recall::Installed;
use memkit_store::state::activity;

#[path = "../background.rs"]
mod background;
#[path = "../profiles.rs"]
mod profiles;

const MAX_PROBLEMS: usize = 10;

fn main() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == "--version") {
        _ = writeln!(io::stdout(), r#"{{"version":"{}"}}"#, env!("CARGO_PKG_VERSION"));
        return;
    }
    std::panic::set_hook(Box::new(exit_on_panic));
    if let Err(error) = run() {
        report_fault(&format!("{error:#}"));
    }
}

fn run() -> Result<()> {
    if io::stdin().is_terminal() {
        report("this is the hook that a coding agent runs; try `memkit --help`");
        return Ok(());
    }

    let mut payload = Vec::new();
    io::stdin().take(limits::PAYLOAD_BYTES + 1).read_to_end(&mut payload)?;
    if is_disabled() || payload.is_empty() {
        return Ok(());
    }
    ensure!(
        payload.len() as u64 <= limits::PAYLOAD_BYTES,
        "the hook's input is larger than the limit of 64 MiB"
    );

    let env = Env::from_process(profiles::BUILT_IN, memkit_agent::AGENT_FILE_NAMES)?;
    let named = named_agent()?;
    let Some((agent, event)) = memkit_agent::receive(&env, named, &payload)? else { return Ok(()) };
    let installed = if agent.id() == named.unwrap_or(memkit_agent::DEFAULT).id() {
        Installed::ForThisAgent
    } else {
        Installed::ForAnother
    };
    let response = memkit_recall::respond(&env, agent, &event, installed);

    for problem in response.problems.iter().take(MAX_PROBLEMS) {
        report(&problem.to_string());
    }
    if let Some(output) = agent.encode(&event, &response.reply) {
        _ = io::stdout().write_all((output + "\n").as_bytes());
    }
    if let Some(root) = &response.learn_in {
        background::start_pass(&env, root, agent)?;
    }
    Ok(())
}

/// The agent of `--agent NAME`.
fn named_agent() -> Result<Option<&'static dyn Agent>> {
    let Some(name) = std::env::args_os().skip_while(|word| word != "--agent").nth(1) else {
        return Ok(None);
    };
    let agent = name.to_str().and_then(memkit_agent::named);
    agent.map(Some).with_context(|| format!("this memkit knows no agent {name:?}; upgrade it"))
}

fn is_disabled() -> bool {
    let value = std::env::var_os("MEMKIT_DISABLE").unwrap_or_default();
    !["", "0", "false"].iter().any(|off| value == *off)
        || std::env::var_os(IN_PASS_VARIABLE).is_some()
}

/// The panic hook. It logs only the location, since the message could quote the prompt.
fn exit_on_panic(panic: &PanicHookInfo) {
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    report_fault(&format!("a bug in memkit, at {place}"));
    std::process::exit(0);
}

/// Reports what kept the hook from answering, and logs it for `doctor`.
fn report_fault(message: &str) {
    report(message);
    if let Ok(env) = Env::from_process(&[], &[]) {
        activity::record_fault(&env, message);
    }
}

fn report(message: &str) {
    _ = writeln!(io::stderr(), "memkit: {}", secrets::mask(&text::strip_controls(message)));
}
