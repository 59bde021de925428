//! Copies of the programs, for a hook whose own folder won't outlive an upgrade.

use std::path::{Path, PathBuf};
use std::{fs, io, process};

use memkit_core::Env;

pub fn folder(env: &Env) -> PathBuf {
    env.data.with_file_name("bin")
}

/// Copies `program` into [`folder`]. A session may be running the old copy, so the swap is atomic.
pub fn keep(env: &Env, program: &Path) -> io::Result<()> {
    let copy = folder(env).join(program.file_name().unwrap_or_default());
    if fs::read(&copy).ok() == Some(fs::read(program)?) {
        return Ok(());
    }
    fs::create_dir_all(folder(env))?;
    let unfinished = copy.with_extension(process::id().to_string());
    let result = fs::copy(program, &unfinished).and_then(|_| fs::rename(&unfinished, &copy));
    result.inspect_err(|_| _ = fs::remove_file(&unfinished))
}
