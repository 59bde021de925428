//! Lists the files of every source, with a stamp that changes when a file does.
//!
//! This runs on every prompt and sets the hook's floor, so it does one `stat` a file and builds no
//! path until a file has to be read.

use memkit_core::SourceId;
use memkit_core::disk;
use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use memkit_core::paths::{self, Fence};
use memkit_core::{Kind, Problem, hash, limits};

use crate::{Archive, Format, Project};

/// In a folder with this many files, a second thread takes half of them.
const SHARED_FROM: usize = 400;

#[derive(Clone, Debug)]
pub struct File {
    folder: Arc<Folder>,
    name: String,
    pub role: Format,
    pub stamp: Stamp,
}

#[derive(Debug)]
struct Folder {
    path: PathBuf,
    /// What the sources of its files start with.
    prefix: String,
    key: u64,
    origin: SourceId,
}

#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    /// Of the size, the times and the inode.
    pub digest: u64,
    pub changed: SystemTime,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (
                UNIX_EPOCH
                    + std::time::Duration::new(
                        metadata.ctime().max(0) as u64,
                        metadata.ctime_nsec() as u32,
                    ),
                metadata.ino(),
            )
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified.max(metadata.created().unwrap_or(UNIX_EPOCH)), 0);
        let nanoseconds = |time: SystemTime| {
            time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
        };
        let parts = [metadata.len(), nanoseconds(modified), nanoseconds(changed), inode]
            .map(u64::to_le_bytes);
        Self { digest: hash(parts.as_flattened()), changed }
    }
}

impl File {
    pub fn path(&self) -> PathBuf {
        self.folder.path.join(&self.name)
    }

    pub fn source(&self) -> String {
        format!("{}{}", self.folder.prefix, self.name)
    }

    pub fn origin(&self) -> SourceId {
        self.folder.origin
    }

    /// Tells this file from every other.
    pub fn key(&self) -> u64 {
        hash(&self.name) ^ self.folder.key
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Problem> {
        disk::read_bytes(&self.path(), self.role.limit())
            .map_err(|error| disk::read_problem(&self.source(), &error))
    }
}

#[derive(Debug, Default)]
pub struct Scan {
    pub files: Vec<File>,
    pub problems: Vec<Problem>,
    /// Real paths, so that no folder is listed twice and a symlink loop ends.
    visited: Vec<PathBuf>,
}

/// How one source is listed.
struct Walk<'a> {
    root: Option<&'a Path>,
    fence: &'a Fence,
    origin: SourceId,
    archive: bool,
    /// The number of files at which it is past the limit.
    most: usize,
}

impl Scan {
    /// Adds a pack: its layout's files and its notes folder.
    pub fn pack(&mut self, project: &Project, origin: SourceId) {
        let walk = self.walk_of(project, origin, false);
        for &(part, role) in project.layout.roles() {
            let path = project.file(part);
            let (Some(parent), Some(name), Ok(metadata)) =
                (path.parent(), path.file_name(), path.symlink_metadata())
            else {
                continue;
            };
            // One that is kept with the notes is listed with them.
            if parent == project.root {
                self.add(
                    &walk,
                    &walk.folder(parent),
                    name.to_string_lossy().into_owned(),
                    role,
                    metadata,
                );
            }
        }
        if let Some(memory) = &project.memory {
            self.enter(&walk, memory, 0);
        }
    }

    pub fn archive(&mut self, project: &Project) {
        self.enter(&self.walk_of(project, SourceId::Project, true), &project.archive(), 0);
    }

    /// Adds one of the user's own folders of notes.
    pub fn folder(&mut self, project: &Project, path: &Path, origin: SourceId) {
        self.enter(&Walk { fence: &Fence::Open, ..self.walk_of(project, origin, false) }, path, 0);
    }

    fn walk_of<'a>(&self, project: &'a Project, origin: SourceId, archive: bool) -> Walk<'a> {
        Walk {
            root: (!project.global).then_some(&project.root),
            fence: &project.fence,
            origin,
            archive,
            most: self.files.len() + limits::FILES,
        }
    }

    /// Lists a folder whose path may hold a symlink.
    fn enter(&mut self, walk: &Walk, path: &Path, depth: usize) {
        if path.symlink_metadata().is_err() {
            return;
        }
        match walk.fence.resolve(path) {
            Ok(real)
                if self.visited.iter().any(|seen| {
                    seen == &real
                        || depth > 0 && (seen.starts_with(&real) || real.starts_with(seen))
                }) => {}
            Ok(real) => {
                self.visited.push(real);
                self.list(walk, path, depth);
            }
            Err(cause) => self.problems.push(cause.problem(walk.shown(path))),
        }
    }

    fn list(&mut self, walk: &Walk, path: &Path, depth: usize) {
        let entries = match fs::read_dir(path) {
            Ok(entries) => entries.flatten(),
            Err(error) => {
                return self.problems.push(Problem::unreadable(
                    walk.shown(path),
                    format!("can't be listed: {error}"),
                    "make it a readable folder",
                ));
            }
        };
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for entry in entries {
            let name = entry
                .file_name()
                .into_string()
                .unwrap_or_else(|name| name.to_string_lossy().into_owned());
            let Ok(kind) = entry.file_type() else { continue };
            let role = walk.role(&name);
            if name.starts_with('.')
                || name == "node_modules"
                || depth == 0 && name.eq_ignore_ascii_case("archive")
            {
                continue;
            } else if kind.is_dir() || role.is_none() && kind.is_symlink() && entry.path().is_dir()
            {
                folders.push((entry.path(), kind.is_symlink()));
            } else if let Some(role) = role {
                files.push((entry, name, role));
            }
        }
        if self.files.len() + files.len() > walk.most {
            let message = format!(
                "is not read: it takes its source past the limit of {} files",
                limits::FILES
            );
            return self.problems.push(Problem::unreadable(
                walk.shown(path),
                message,
                "move old notes to the archive",
            ));
        }
        let (folder, stats) = (walk.folder(path), stat_all(&files));
        self.files.reserve(files.len());
        for ((_, name, role), stat) in files.into_iter().zip(stats) {
            match stat {
                Some(stamp) => self.files.push(File { folder: folder.clone(), name, role, stamp }),
                None => {
                    if let Ok(metadata) = path.join(&name).symlink_metadata() {
                        self.add(walk, &folder, name, role, metadata);
                    }
                }
            }
        }
        folders.sort_unstable();
        for (path, linked) in folders {
            if linked {
                self.enter(walk, &path, depth + 1)
            } else {
                self.list(walk, &path, depth + 1)
            }
        }
    }

    /// Adds what may be a symlink or no regular file.
    fn add(
        &mut self,
        walk: &Walk,
        folder: &Arc<Folder>,
        name: String,
        role: Format,
        metadata: Metadata,
    ) {
        let path = folder.path.join(&name);
        let target = || {
            walk.fence
                .resolve(&path)
                .and_then(|real| fs::metadata(real).map_err(|_| paths::OutOfBounds::BrokenLink))
        };
        let problem = |cause: &str, remedy: &str| {
            Problem::unreadable(walk.shown(&path), format!("is not read: {cause}"), remedy)
        };
        match if metadata.is_symlink() { target() } else { Ok(metadata) } {
            Ok(metadata) if metadata.is_file() => self.files.push(File {
                folder: folder.clone(),
                name,
                role,
                stamp: Stamp::of(&metadata),
            }),
            Ok(_) => self.problems.push(problem("it is not a regular file", "move it away")),
            Err(cause) => self.problems.push(cause.problem(walk.shown(&path))),
        }
    }
}

/// The stamp of each regular file.
fn stat_all(files: &[(DirEntry, String, Format)]) -> Vec<Option<Stamp>> {
    let stat = |files: &[(DirEntry, String, Format)]| -> Vec<_> {
        files
            .iter()
            .map(|file| file.0.metadata().ok().filter(Metadata::is_file).as_ref().map(Stamp::of))
            .collect()
    };
    if files.len() < SHARED_FROM {
        return stat(files);
    }
    let (first, second) = files.split_at(files.len() / 2);
    std::thread::scope(|scope| {
        let helper = std::thread::Builder::new().spawn_scoped(scope, || stat(second));
        let mut stamps = stat(first);
        stamps.extend(
            helper.ok().and_then(|helper| helper.join().ok()).unwrap_or_else(|| stat(second)),
        );
        stamps
    })
}

impl Walk<'_> {
    fn shown(&self, path: &Path) -> String {
        self.root.map_or_else(|| paths::slashed(path), |root| paths::shown(root, path))
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        let shown = self.shown(path);
        let prefix =
            if shown.is_empty() { shown } else { format!("{}/", shown.trim_end_matches('/')) };
        Arc::new(Folder {
            path: path.to_owned(),
            key: hash(&prefix).rotate_left(17),
            prefix,
            origin: self.origin,
        })
    }

    /// How a file in a notes folder is read, if it is.
    fn role(&self, name: &str) -> Option<Format> {
        let (stem, extension) = name.rsplit_once('.')?;
        let is = |word: &str| stem.eq_ignore_ascii_case(word);
        if !extension.eq_ignore_ascii_case("md") && !extension.eq_ignore_ascii_case("markdown")
            || is("_template")
            || stem == "WAKE-UP"
        {
            return None;
        }
        let gathered = Archive::ALL
            .iter()
            .map(|archive| archive.file())
            .find(|file| self.archive && file.0 == name);
        Some(match stem {
            _ if is("memory") || is("index") => Format::Index,
            "DIARY" => Format::Diary,
            "WAITING" => Format::List(Kind::Waiting),
            _ if self.archive && stem.starts_with("mem_") => Format::Seed,
            _ => gathered.map_or(Format::Note, |file| file.1),
        })
    }
}
