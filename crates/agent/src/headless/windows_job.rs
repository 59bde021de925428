//! What `process_group.rs` does on Unix, with a job object.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

/// A detached pass has no console, so the client would open one.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Its processes are killed when it is dropped, or when the system closes memkit's handles.
pub(super) struct ProcessGroup {
    _job: Job,
}

impl ProcessGroup {
    pub(super) fn spawn(command: &mut Command, _scratch: &Path) -> io::Result<(Self, Child)> {
        let mut limits = ExtendedLimitInfo::new();
        let job = Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        job.assign_process(child.as_raw_handle() as isize).inspect_err(|_| _ = child.kill())?;
        Ok((Self { _job: job }, child))
    }
}
