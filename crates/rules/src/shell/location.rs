//! Whether a command's program is in the folder that a pattern such as `scripts/*.sh` names.

use std::path::{Path, PathBuf};

use memkit_core::paths;

use super::options::{is_listed, word_matches};
use crate::path::FilePath;

/// Resolves a path that starts from the folder in which a shell line is run.
pub(crate) type Locate<'a> = dyn Fn(&Path) -> FilePath + 'a;

/// A program is in one or another of these, depending on the system.
const SYSTEM_FOLDERS: &str = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin";

/// A program that a command names as a file, so that it isn't looked for on `PATH`.
pub(super) struct ProgramFile {
    pub typed: String,
    /// Empty where the line doesn't tell, as after `cd $DIR` or on another machine.
    pub paths: Vec<PathBuf>,
}

/// The folder of a pattern's program.
pub(super) struct WantedFolder {
    /// Empty for `./`.
    folder: String,
    /// Whether the program's name has a wildcard.
    is_any_name: bool,
    /// Whether a `*` stands for the folders inside it too.
    is_any_depth: bool,
}

impl WantedFolder {
    /// `None` if `program` is only a name.
    pub(super) fn of(program: &str) -> Option<Self> {
        let (folder, name) = program.rsplit_once('/')?;
        // `./manage.py` is how one runs that script from its own folder, wherever that is.
        if folder == "." && !name.contains(['*', '{', '[']) {
            return None;
        }
        Some(Self {
            folder: folder_of(program).trim_end_matches("/**").to_owned(),
            is_any_name: name.contains(['*', '{', '[']),
            is_any_depth: name.starts_with('*') || folder.ends_with("/**"),
        })
    }

    /// Whether a program is in the folder. With no `file`, it is one from `PATH`.
    pub(super) fn holds(&self, file: Option<&ProgramFile>, locate: Option<&Locate>) -> bool {
        let Some(ProgramFile { typed, paths }) = file else {
            return !self.is_any_name && self.may_be_on_path();
        };
        let folder = folder_of(typed);
        if is_listed(SYSTEM_FOLDERS, &self.folder) && is_listed(SYSTEM_FOLDERS, &folder) {
            return true;
        }
        match locate.filter(|_| !paths.is_empty()) {
            Some(locate) => self.is(&folder) || paths.iter().any(|path| self.has(&locate(path))),
            None => self.ends(&folder) || !self.is_any_name && self.may_be(&folder),
        }
    }

    fn may_be_on_path(&self) -> bool {
        self.folder.starts_with(['/', '~'])
            || self.folder.contains(":/")
            || self.folder.rsplit('/').next().is_some_and(|last| is_listed("bin .bin *", last))
    }

    fn has(&self, file: &FilePath) -> bool {
        let folder = folder_of(&file.absolute);
        file.relative.iter().any(|path| self.is(&folder_of(path)))
            || self.folder.starts_with('/') && self.is(&folder)
            || folder.strip_prefix(&file.home).is_some_and(|rest| self.is(&format!("~{rest}")))
                && self.folder.starts_with('~')
            // A guard holds in another clone too.
            || !file.is_in_project() && !self.folder.is_empty() && self.ends(&folder)
    }

    fn is(&self, folder: &str) -> bool {
        let is_inside = || match self.folder.as_str() {
            "" => !folder.starts_with(['/', '~']) && !folder.starts_with(".."),
            wanted => word_matches(&format!("{wanted}/*"), folder),
        };
        word_matches(&self.folder, folder) || self.is_any_depth && is_inside()
    }

    /// Whether the last parts of `folder` are the wanted ones.
    fn ends(&self, folder: &str) -> bool {
        self.is(folder) || folder.match_indices('/').any(|(at, _)| self.is(&folder[at + 1..]))
    }

    /// Whether nothing that is known of `folder` differs: `$DIR/prod` may be `scripts/prod`.
    fn may_be(&self, folder: &str) -> bool {
        let is_known = |part: &&str| !part.contains(['$', '`']) && *part != "..";
        let known = folder.rsplit_terminator('/').take_while(is_known);
        known.zip(self.folder.rsplit('/')).all(|(part, wanted)| word_matches(wanted, part))
    }
}

/// The folder of `path`, tidied: `scripts` for `./scripts/a.sh`, and nothing for `./a.sh`.
fn folder_of(path: &str) -> String {
    let mut parts = Vec::new();
    for part in Path::new(path).parent().into_iter().flatten().filter(|part| *part != ".") {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    paths::slashed(&PathBuf::from_iter(parts))
}
