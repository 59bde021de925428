//! The user's editor, opened on a copy of a file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use memkit_core::{disk, limits, paths};
use tempfile::TempDir;

const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// A copy of a file under the same name, in a folder that only the user can enter.
pub(crate) struct TempCopy {
    folder: TempDir,
    file: PathBuf,
}

impl TempCopy {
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
        let editor = chosen
            .iter()
            .find(|value| !value.trim().is_empty())
            .map_or(DEFAULT_EDITOR, String::as_str);
        // The variable may hold options, as in `code --wait`, or be a path with a space in it.
        let words = match shlex::split(editor) {
            Some(words) if !Path::new(editor).is_file() => words,
            _ => vec![editor.to_owned()],
        };
        let (program, options) = words.split_first().context("EDITOR names no program")?;

        let status = Command::new(program)
            .args(options)
            .args(arguments(program, &self.file, line))
            .status()
            .with_context(|| format!("can't run your editor, `{editor}`; set EDITOR to another"))?;
        ensure!(status.success(), "your editor, `{editor}`, failed, so nothing was written");
        Ok(disk::read(&self.file, &paths::slashed(&self.file), limits::LIST_BYTES)?)
    }

    /// Keeps the copy from being deleted, and returns its path.
    pub(crate) fn keep(self) -> PathBuf {
        _ = self.folder.keep();
        self.file
    }
}

/// The arguments that make `program` open `file` at `line`, and wait until it is closed.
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
