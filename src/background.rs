//! Starts a learning pass that outlives the hook, and that the client doesn't wait for.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use memkit_agent::Agent;
use memkit_core::{Env, paths};

/// The hook exits next, so the system takes the pass over and no zombie is left.
pub(crate) fn start_pass(env: &Env, root: &Path, agent: &dyn Agent) -> Result<()> {
    let hook = std::env::current_exe().context("can't tell where memkit is installed")?;
    // On macOS, `current_exe` may be a symlink.
    let program = paths::real(&hook).unwrap_or(hook).with_file_name(format!("memkit{EXE_SUFFIX}"));

    let mut command = detached(&program, root, &["learn", "--background", "--agent", agent.id()]);
    // In the project, it would keep a worktree from being removed.
    command.current_dir(&env.state);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().map(drop).with_context(|| {
        format!("can't start {} to learn; install memkit with both its programs", program.display())
    })
}

/// In a process group of its own, it gets none of the signals that are meant for the client.
#[cfg(unix)]
fn detached(program: &Path, root: &Path, arguments: &[&str]) -> Command {
    use std::os::unix::process::CommandExt;

    let mut command = Command::new(program);
    command.arg("-C").arg(root).args(arguments).process_group(0);
    command
}

/// On Windows a child inherits the client's pipes, whatever its own streams are, and the client
/// waits until they are closed. What `Start-Process` starts inherits none.
#[cfg(windows)]
fn detached(program: &Path, root: &Path, arguments: &[&str]) -> Command {
    use std::os::windows::process::CommandExt;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    const SCRIPT: &str =
        "Start-Process -WindowStyle Hidden $env:MEMKIT_PROGRAM -ArgumentList $env:MEMKIT_ARGUMENTS";

    // No path has a quote. The dot keeps a last backslash from escaping ours.
    let line = format!("-C \"{}\" {}", root.join(".").display(), arguments.join(" "));
    let mut command = Command::new("powershell");
    command.args(["-NoProfile", "-NonInteractive", "-Command", SCRIPT]);
    command.env("MEMKIT_PROGRAM", program).env("MEMKIT_ARGUMENTS", line);
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    command
}
