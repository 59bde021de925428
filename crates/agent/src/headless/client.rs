//! Runs an agent's program once: in an empty folder, apart from any session, and within limits.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use memkit_core::{Env, disk};
use tempfile::TempPath;

use super::process_group::ProcessGroup;
use super::request::{IN_PASS_VARIABLE, ModelRequest};

/// For both outputs together.
const OUTPUT_MEGABYTES: usize = 4;
const BLOCK_BYTES: usize = 64 << 10;
const POLL: Duration = Duration::from_millis(10);
/// How long to wait for the rest of the output. A process that has left the group may hold it open.
const LINGER: Duration = Duration::from_secs(1);
const TEMPORARY_PREFIX: &str = "memkit-ask-";

pub(crate) struct Client {
    pub program: &'static str,
    /// How the names of the variables start by which a running session is known to its children.
    pub session_variables: &'static [&'static str],
    /// The variables that are set to 1 for it.
    pub switches: &'static [&'static str],
}

pub(crate) struct Output {
    /// How the client ended, or why it was stopped.
    pub status: Result<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

/// What has arrived so far of standard output and of standard error.
struct Capture {
    streams: [Vec<u8>; 2],
    /// Blocks, each with the number of its stream.
    blocks: Receiver<(usize, Vec<u8>)>,
}

impl Client {
    /// The program's path. A relative entry of the PATH would find one that a clone has brought.
    pub(crate) fn find(&self, env: &Env) -> Option<PathBuf> {
        // Windows spells it `Path`.
        let listed = || env.variables().find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
        let path = env.variable("PATH").or_else(|| Some(listed()?.1))?;
        let mut folders = std::env::split_paths(path).filter(|folder| folder.is_absolute());
        folders.find_map(|folder| which::which(folder.join(self.program)).ok())
    }

    /// Gives the program the request's input, and waits until it ends or the time is up.
    pub(crate) fn run(
        &self,
        env: &Env,
        arguments: &[OsString],
        request: &ModelRequest,
    ) -> Result<Output> {
        let name = self.program;
        let program = self.find(env).with_context(|| format!("`{name}` is not on the PATH"))?;
        let folder = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir();
        let folder = folder.with_context(|| format!("can't make a folder to run `{name}` in"))?;

        let mut command = self.command(env, &program, folder.path());
        let (group, mut child) = ProcessGroup::spawn(command.args(arguments), folder.path())
            .with_context(|| format!("can't start {}", program.display()))?;
        if let Some(mut stdin) = child.stdin.take() {
            let input = request.input.to_owned();
            // A client may end without reading it.
            thread::spawn(move || stdin.write_all(input.as_bytes()));
        }
        let mut capture = Capture::of(&mut child);
        let status = self.wait(&mut child, &mut capture, request.time_limit);

        drop(group);
        // The client itself may have left the group.
        _ = child.kill();
        _ = child.wait();
        let [stdout, stderr] = capture.finish();
        Ok(Output { status, stdout, stderr })
    }

    fn command(&self, env: &Env, program: &Path, folder: &Path) -> Command {
        let inherited = env.variables().filter(|(name, _)| {
            let name = name.to_string_lossy();
            !self.session_variables.iter().any(|start| name.starts_with(start))
        });
        let mut command = Command::new(program);
        command.env_clear().envs(inherited);
        command.envs(self.switches.iter().chain(&[IN_PASS_VARIABLE]).map(|name| (name, "1")));
        command.current_dir(folder).env("PWD", folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn wait(
        &self,
        child: &mut Child,
        capture: &mut Capture,
        limit: Duration,
    ) -> Result<ExitStatus> {
        let (name, start) = (self.program, Instant::now());
        loop {
            if !capture.receive(POLL) {
                thread::sleep(POLL);
            }
            if capture.is_full() {
                bail!("`{name}` printed over {OUTPUT_MEGABYTES} MB, and was stopped");
            }
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if start.elapsed() > limit {
                bail!(
                    "`{name}` gave no answer within {} seconds, and was stopped",
                    limit.as_secs()
                );
            }
        }
    }
}

impl Capture {
    fn of(child: &mut Child) -> Self {
        let (sender, blocks) = mpsc::sync_channel(1);
        forward(child.stdout.take(), 0, sender.clone());
        forward(child.stderr.take(), 1, sender);
        Self { streams: Default::default(), blocks }
    }

    /// Takes in one block, and says whether one came in time.
    fn receive(&mut self, patience: Duration) -> bool {
        let block = self.blocks.recv_timeout(patience);
        block.map(|(stream, bytes)| self.streams[stream].extend(bytes)).is_ok()
    }

    fn is_full(&self) -> bool {
        self.streams.iter().map(Vec::len).sum::<usize>() > OUTPUT_MEGABYTES << 20
    }

    fn finish(mut self) -> [String; 2] {
        let start = Instant::now();
        while !self.is_full()
            && let Some(left) = LINGER.checked_sub(start.elapsed())
            && self.receive(left)
        {}
        self.streams.map(|bytes| disk::decode(&bytes).to_string())
    }
}

/// Sends on what `pipe` gives, until it ends or nobody listens.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    stream: usize,
    sender: SyncSender<(usize, Vec<u8>)>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut block = vec![0; BLOCK_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut block)
            && sender.send((stream, block[..length].to_vec())).is_ok()
        {}
    });
}

/// A file with `text`, which is removed when it is dropped.
pub(crate) fn temporary_file(text: &str) -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(file.into_temp_path())
}
