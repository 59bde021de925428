//! Ends a client with all that it has started, also when memkit itself is killed.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// No handler can catch every signal. But however memkit ends, this script's input is closed.
const WATCHDOG: &str = r#"trap '' HUP INT TERM; read -r _; rm -rf -- "$1"; kill -s KILL 0"#;

/// Its processes are killed when it is dropped.
pub(super) struct ProcessGroup {
    /// The group's leader.
    watchdog: Child,
}

impl ProcessGroup {
    /// Starts `command` in a new group. If memkit is killed, `scratch` is removed too.
    pub(super) fn spawn(command: &mut Command, scratch: &Path) -> io::Result<(Self, Child)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG, "memkit-watchdog"]).arg(scratch);
        shell.env_clear().env("PATH", "/usr/bin:/bin").current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());

        let group = Self { watchdog: shell.spawn()? };
        let child = command.process_group(group.id().as_raw_nonzero().get()).spawn()?;
        Ok((group, child))
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.watchdog)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        _ = kill_process_group(self.id(), Signal::KILL);
        _ = self.watchdog.wait();
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn the_watchdog_cleans_up_when_its_input_is_closed() {
        let scratch = tempfile::tempdir().unwrap();
        let mut sleep = Command::new("sleep");
        let (mut group, mut child) = ProcessGroup::spawn(sleep.arg("60"), scratch.path()).unwrap();
        group.watchdog.stdin.take();
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::KILL.as_raw()));
        assert!(!scratch.path().exists());
    }
}
