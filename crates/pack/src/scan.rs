//! Lists the files of every source, with a stamp that changes when a file does.
//!
//! This runs on every prompt and sets the hook's floor, so it does one `stat` a file and builds no
//! path until a file has to be read.

use std::collections::HashSet;
use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use memkit_core::paths::{self, OutOfBounds};
use memkit_core::{Problem, SourceId, disk, hash, limits};

use crate::documents::Listed;
use crate::format::Format;
use crate::source::{self, Contents, FileSet, Maintainer, Source};
use crate::stamp::Stamp;

/// In a folder with this many files, a second thread takes half of them.
const MIN_FILES_FOR_THREAD: usize = 400;

#[derive(Debug, Default)]
pub struct Scan {
    pub files: Vec<File>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct File {
    folder: Arc<Folder>,
    name: String,
    pub format: Format,
    pub stamp: Stamp,
}

/// What the files of one folder share.
#[derive(Debug)]
struct Folder {
    path: PathBuf,
    /// What the shown paths of its files start with.
    prefix: String,
    /// The [`folder_key`] of the prefix.
    key: u64,
    source: SourceId,
    maintainer: Maintainer,
}

/// The listing of one source.
struct Walk<'a> {
    source: &'a Source,
    scan: &'a mut Scan,
    /// Real paths, so that no folder is listed twice and a symlink loop ends.
    visited: &'a mut Vec<PathBuf>,
    /// How many files the scan may have before this source is past the limit.
    max_files: usize,
}

/// What a folder holds that may have entries.
#[derive(Default)]
struct Children {
    files: Vec<Child>,
    folders: Vec<SubFolder>,
}

struct Child {
    entry: DirEntry,
    name: String,
    format: Format,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SubFolder {
    path: PathBuf,
    is_link: bool,
}

impl Scan {
    /// A folder that two sources name belongs to the first.
    pub fn of(sources: &[Source]) -> Self {
        let mut scan = Self::default();
        let mut visited = Vec::new();
        for source in sources {
            let max_files = scan.files.len() + limits::FILES;
            let mut walk = Walk { source, scan: &mut scan, visited: &mut visited, max_files };
            for set in &source.files {
                walk.add_set(set);
            }
        }
        // The user may list a file twice, or one that the project lists.
        if scan.files.iter().any(|file| file.format == Format::Document)
            && sources.iter().any(|source| source.id == SourceId::Listed)
        {
            let mut seen = HashSet::new();
            scan.files.retain(|file| seen.insert(file.shown()));
        }
        scan
    }
}

impl File {
    pub fn path(&self) -> PathBuf {
        self.folder.path.join(&self.name)
    }

    /// The file's path as the ids of its entries have it.
    pub fn shown(&self) -> String {
        format!("{}{}", self.folder.prefix, self.name)
    }

    /// Whether the file name equals that of `other`, which is cheaper than comparing paths.
    pub fn has_name_of(&self, other: &Path) -> bool {
        other.file_name() == Some(self.name.as_ref())
    }

    pub fn source(&self) -> SourceId {
        self.folder.source
    }

    pub fn maintainer(&self) -> Maintainer {
        self.folder.maintainer
    }

    /// Tells this file from every other, and from itself in another source or another format.
    pub fn key(&self) -> u64 {
        self.path_key() ^ self.source() as u64 ^ self.format.number().rotate_left(40)
    }

    /// The [`path_key`] of its shown path.
    pub fn path_key(&self) -> u64 {
        hash(&self.name) ^ self.folder.key
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Problem> {
        disk::read_bytes(&self.path(), self.format.limit())
            .map_err(|error| disk::read_problem(&self.shown(), &error))
    }

    /// As much of the file's text as can be read.
    pub fn text_or_empty(&self) -> String {
        disk::decode(&self.bytes().unwrap_or_default())
    }
}

impl Walk<'_> {
    fn add_set(&mut self, set: &FileSet) {
        match set {
            FileSet::File { path, format } => {
                if let (Some(parent), Some(name)) = (path.parent(), path.file_name())
                    && (parent == self.source.site.root
                        || self.source.site.fence.resolve(parent).is_ok())
                {
                    let name = name.to_string_lossy().into_owned();
                    self.add_checked(&self.folder(parent), name, *format);
                }
            }
            FileSet::Folder { path, contents } => {
                // Other sources come and go, but the user has asked for this one.
                if self.source.maintainer == Maintainer::User && !path.is_dir() {
                    self.scan.problems.push(Problem::unreadable(
                        paths::slashed(path),
                        "is listed under `sources` but is neither a file nor a folder",
                        "correct the path in your config.toml",
                    ));
                }
                self.enter(path, *contents, 0);
            }
            FileSet::Documents(documents) => self.add_documents(documents.list()),
        }
    }

    fn add_documents(&mut self, Listed { files, problems }: Listed) {
        self.scan.problems.extend(problems);
        for (path, named) in files {
            let folder = self.folder(&path);
            for (name, metadata) in named {
                self.add(&folder, name, Format::Document, Stamp::of(&metadata));
            }
        }
    }

    /// Lists a folder whose path may hold a symlink.
    fn enter(&mut self, path: &Path, contents: Contents, depth: usize) {
        if !paths::is_present(path) {
            return;
        }
        let real = match self.source.site.fence.resolve(path) {
            Ok(real) => real,
            Err(cause) => return self.scan.problems.push(cause.problem(self.shown(path))),
        };

        let overlaps = |seen: &PathBuf| seen.starts_with(&real) || real.starts_with(seen);
        if self.visited.contains(&real) || depth > 0 && self.visited.iter().any(overlaps) {
            return;
        }
        self.visited.push(real);
        self.list(path, contents, depth);
    }

    fn list(&mut self, path: &Path, contents: Contents, depth: usize) {
        let Children { mut files, mut folders } = match children(path, contents, depth) {
            Ok(children) => children,
            Err(error) => {
                let message = format!("can't be listed: {error}");
                return self.report(path, &message, "make it a readable folder");
            }
        };
        for file in self.source.not_notes.iter().filter(|file| file.parent() == Some(path)) {
            files.retain(|child| !file.ends_with(&child.name));
            folders.retain(|child| child.path != *file);
        }
        if self.scan.files.len() + files.len() > self.max_files {
            let limit = limits::FILES;
            let message =
                format!("is not read: it takes its source past the limit of {limit} files");
            return self.report(path, &message, "move old notes to the archive");
        }

        let folder = self.folder(path);
        let stamps = stamp_all(&files);
        self.scan.files.reserve(files.len());
        for (Child { name, format, .. }, stamp) in files.into_iter().zip(stamps) {
            match stamp {
                Some(stamp) => self.add(&folder, name, format, stamp),
                None => self.add_checked(&folder, name, format),
            }
        }

        folders.sort_unstable();
        for SubFolder { path, is_link } in folders {
            if is_link {
                self.enter(&path, contents, depth + 1);
            } else {
                self.list(&path, contents, depth + 1);
            }
        }
    }

    fn add(&mut self, folder: &Arc<Folder>, name: String, format: Format, stamp: Stamp) {
        self.scan.files.push(File { folder: folder.clone(), name, format, stamp });
    }

    /// Adds a file that may be missing, a symlink, or not a regular file.
    fn add_checked(&mut self, folder: &Arc<Folder>, name: String, format: Format) {
        let path = folder.path.join(&name);
        let Ok(metadata) = path.symlink_metadata() else { return };
        let metadata = if metadata.is_symlink() {
            let real = self.source.site.fence.resolve(&path);
            real.and_then(|real| fs::metadata(real).map_err(|_| OutOfBounds::BrokenLink))
        } else {
            Ok(metadata)
        };

        match metadata {
            Ok(file) if file.is_file() => self.add(folder, name, format, Stamp::of(&file)),
            Ok(_) => self.report(&path, "is not read: it is not a regular file", "move it away"),
            Err(cause) => self.scan.problems.push(cause.problem(self.shown(&path))),
        }
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        let mut prefix = self.shown(path);
        if !prefix.is_empty() {
            prefix = format!("{}/", prefix.trim_end_matches('/'));
        }
        let Source { id, maintainer, .. } = *self.source;
        let key = folder_key(&prefix);
        Arc::new(Folder { path: path.to_owned(), prefix, key, source: id, maintainer })
    }

    fn shown(&self, path: &Path) -> String {
        self.source.site.shown(path)
    }

    fn report(&mut self, path: &Path, message: &str, remedy: &str) {
        self.scan.problems.push(Problem::unreadable(self.shown(path), message, remedy));
    }
}

/// A digest of a path as ids have it, which a [`File`] gives without building that path.
pub fn path_key(shown: &str) -> u64 {
    let (prefix, name) = shown.split_at(shown.rfind('/').map_or(0, |slash| slash + 1));
    hash(name) ^ folder_key(prefix)
}

fn folder_key(prefix: &str) -> u64 {
    hash(prefix).rotate_left(17)
}

fn children(folder: &Path, contents: Contents, depth: usize) -> std::io::Result<Children> {
    let mut children = Children::default();
    for entry in fs::read_dir(folder)?.flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        let name = entry.file_name().into_string();
        let name = name.unwrap_or_else(|name| name.to_string_lossy().into_owned());
        if source::is_skipped(&name, depth) {
            continue;
        }

        let format = contents.format_of(&name);
        if kind.is_dir() || format.is_none() && kind.is_symlink() && entry.path().is_dir() {
            children.folders.push(SubFolder { path: entry.path(), is_link: kind.is_symlink() });
        } else if let Some(format) = format {
            children.files.push(Child { entry, name, format });
        }
    }
    Ok(children)
}

/// The stamp of each of `files`, or `None` for one that is not a regular file.
fn stamp_all(files: &[Child]) -> Vec<Option<Stamp>> {
    if files.len() < MIN_FILES_FOR_THREAD {
        return stamp_each(files);
    }
    let (first, second) = files.split_at(files.len() / 2);
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, || stamp_each(second));
        let mut stamps = stamp_each(first);
        // If no thread can be spawned, this one does it all.
        let rest = helper.ok().and_then(|helper| helper.join().ok());
        stamps.extend(rest.unwrap_or_else(|| stamp_each(second)));
        stamps
    })
}

fn stamp_each(files: &[Child]) -> Vec<Option<Stamp>> {
    let regular = files.iter().map(|file| file.entry.metadata().ok().filter(Metadata::is_file));
    regular.map(|metadata| metadata.as_ref().map(Stamp::of)).collect()
}
