//! The user's editor, opened on a copy of a file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use memkit_core::{disk, limits, paths};
use tempfile::TempDir;

const USUAL: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// It has the name of its original, in a folder that only the user can enter.
pub(crate) struct Copy {
    folder: TempDir,
    file: PathBuf,
}

impl Copy {
    pub(crate) fn of(original: &Path, text: &str) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder =
            builder.prefix("memkit-").tempdir().context("can't make a temporary folder")?;
        let file = folder.path().join(original.file_name().unwrap_or_default());
        fs::write(&file, text).with_context(|| format!("can't write {}", file.display()))?;
        Ok(Self { folder, file })
    }

    /// Waits for the editor, and returns the text as the user has left it.
    pub(crate) fn edit_at(&self, line: usize) -> Result<String> {
        let chosen = ["VISUAL", "EDITOR"].map(|name| env::var(name).unwrap_or_default());
        let editor = chosen.iter().find(|one| !one.trim().is_empty()).map_or(USUAL, String::as_str);
        // As in `code --wait`, unless it is a path with a space in it.
        let words = shlex::split(editor).filter(|_| !Path::new(editor).is_file());
        let words = words.unwrap_or_else(|| vec![editor.to_owned()]);
        let (program, options) = words.split_first().context("EDITOR names no program")?;

        let status = Command::new(program)
            .args(options)
            .args(arguments(program, &self.file, line))
            .status()
            .with_context(|| format!("can't run your editor, `{editor}`; set EDITOR to another"))?;
        ensure!(status.success(), "your editor, `{editor}`, failed, so nothing was written");
        Ok(disk::read(&self.file, &paths::slashed(&self.file), limits::LIST_BYTES)?)
    }

    /// Leaves it on the disk, and returns its path.
    pub(crate) fn keep(self) -> PathBuf {
        _ = self.folder.keep();
        self.file
    }
}

/// What makes `program` open `file` at `line`, and return only once it is closed.
fn arguments(program: &str, file: &Path, line: usize) -> Vec<OsString> {
    let place = format!("{}:{line}", file.display()).into();
    let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    match name.as_str() {
        "code" | "code-insiders" | "codium" | "cursor" | "windsurf" => {
            vec!["--wait".into(), "--goto".into(), place]
        }
        "subl" | "zed" => vec!["--wait".into(), place],
        "notepad" => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}
