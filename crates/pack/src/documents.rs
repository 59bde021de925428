//! The files that a project lists under `sources`.
//!
//! A cloned repository controls that list, so only Markdown and rule files count, only inside the
//! repository, and none that git ignores. A symlink is judged by its target.

use std::collections::{BTreeMap, HashSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use memkit_core::config::PROJECT_FILE;
use memkit_core::{Problem, disk, glob, limits, paths};

use crate::ignored::{IgnoreFiles, Ignored};
use crate::pack::Pack;

const EXTENSIONS: [&str; 4] = ["md", "markdown", "mdc", "mdx"];
/// The rule files that have no extension.
const RULE_FILES: [&str; 3] = [".cursorrules", ".windsurfrules", ".clinerules"];
const MAX_ITEMS: usize = 1000;
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Clone, Debug)]
pub struct Documents {
    items: Vec<String>,
    root: PathBuf,
    /// The pack's own files and folders, as real paths.
    pack_paths: Vec<PathBuf>,
    ignore_files: IgnoreFiles,
}

#[derive(Default)]
pub(crate) struct Listed {
    /// By the real path of their folder, and their name.
    pub files: BTreeMap<PathBuf, BTreeMap<String, Metadata>>,
    pub problems: Vec<Problem>,
}

struct Walk<'a> {
    documents: &'a Documents,
    ignored: Ignored<'a>,
    listed: Listed,
    /// How many more documents and folders may be looked at.
    remaining: usize,
    /// The real paths of the folders that links have led the present item to.
    entered: Vec<PathBuf>,
}

/// The part of a glob below its fixed folders. It is empty for a folder.
#[derive(Clone, Copy)]
struct Glob<'a>(&'a str);

impl Documents {
    pub(crate) fn new(items: Vec<String>, pack: &Pack, ignore_files: IgnoreFiles) -> Self {
        let files = pack.layout.files.iter().map(|file| pack.path_of(file));
        let pack_paths = files.chain(pack.notes.clone()).chain([pack.archive(), pack.cues_file()]);
        let pack_paths = pack_paths.filter_map(|path| paths::real(&path)).collect();
        Self { items, root: pack.site().root.clone(), pack_paths, ignore_files }
    }

    pub(crate) fn list(&self) -> Listed {
        let mut walk = Walk {
            documents: self,
            ignored: self.ignore_files.open(),
            listed: Listed::default(),
            remaining: limits::FILES,
            entered: Vec::new(),
        };
        let mut seen = HashSet::new();
        let mut items = self.items.iter().filter(|item| seen.insert(*item));
        for item in items.by_ref().take(MAX_ITEMS) {
            if let Err(cause) = walk.add_item(item) {
                let message = format!("`{item}` in `sources` is skipped: {cause}");
                let remedy = "correct it, or list it in your own config.toml";
                walk.listed.problems.push(Problem::unreadable(PROJECT_FILE, message, remedy));
            }
        }
        if items.next().is_some() {
            let message =
                format!("`sources` has more than {MAX_ITEMS} items, and the rest are skipped");
            let remedy = "list their folders instead";
            walk.listed.problems.push(Problem::unreadable(PROJECT_FILE, message, remedy));
        }
        walk.listed
    }

    fn is_in_pack(&self, real: &Path) -> bool {
        self.pack_paths.iter().any(|path| real.starts_with(path))
    }
}

impl Walk<'_> {
    fn add_item(&mut self, item: &str) -> Result<(), String> {
        let item = item.trim().replace('\\', "/");
        if item.is_empty() {
            return Err("it is empty".into());
        }
        let (fixed, pattern) = match item.find(WILDCARDS) {
            Some(at) if !self.documents.root.join(&item).exists() => {
                item.split_at(item[..at].rfind('/').map_or(0, |slash| slash + 1))
            }
            _ => (item.as_str(), ""),
        };
        if let Some(fault) = glob::fault(pattern) {
            return Err(fault);
        }

        let real = self.inside(&self.documents.root.join(fixed))?;
        let metadata = real.metadata().map_err(|_| "there is no such file or folder")?;
        if !metadata.is_dir() {
            return Ok(self.add_file(&real, || Some(metadata))?);
        }
        if self.ignored.has_folder(&real) {
            return Err("git ignores it".into());
        }
        self.entered = vec![real.clone()];
        self.add_folder(&real, "", Glob(pattern));
        if self.remaining == 0 {
            return Err(format!("the sources have more than {} files", limits::FILES));
        }
        Ok(())
    }

    /// The canonical form of `path`, if that is inside the repository.
    fn inside(&self, path: &Path) -> Result<PathBuf, &'static str> {
        const OUTSIDE: &str = "it is not inside the repository";
        let real = paths::real(path).ok_or("there is no such file or folder")?;
        let inside = real.strip_prefix(&self.documents.ignore_files.top).map_err(|_| OUTSIDE)?;
        let is_in_git = inside.iter().any(|part| part.eq_ignore_ascii_case(".git"));
        if is_in_git || path.iter().any(|part| part == "~") { Err(OUTSIDE) } else { Ok(real) }
    }

    /// `below` is the path from the item's fixed folder to the real `folder`, with a trailing
    /// slash.
    fn add_folder(&mut self, folder: &Path, below: &str, pattern: Glob) {
        if self.documents.is_in_pack(folder) || self.ignored.has_folder(folder) {
            return;
        }
        for entry in disk::entries(folder) {
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else {
                continue;
            };
            if pattern.skips(&name) || kind.is_file() && !is_document(&name) {
                continue;
            }
            let Some(remaining) = self.remaining.checked_sub(1) else { return };
            self.remaining = remaining;
            let below = format!("{below}{name}");
            if kind.is_symlink() {
                self.add_link(&entry.path(), &below, pattern);
            } else if kind.is_dir() && pattern.may_match_in(&below) {
                self.add_folder(&entry.path(), &format!("{below}/"), pattern);
            } else if pattern.matches(&below) {
                _ = self.add_file(&entry.path(), || entry.metadata().ok());
            }
        }
    }

    fn add_link(&mut self, link: &Path, below: &str, pattern: Glob) {
        let Ok(real) = self.inside(link) else { return };
        if !real.is_dir() {
            if pattern.matches(below) {
                _ = self.add_file(&real, || real.metadata().ok());
            }
        } else if pattern.may_match_in(below)
            && !self.entered.iter().any(|seen| seen.starts_with(&real) || real.starts_with(seen))
        {
            self.entered.push(real.clone());
            self.add_folder(&real, &format!("{below}/"), pattern);
        }
    }

    /// Skips a file of the pack silently, since it is recalled anyway.
    fn add_file(
        &mut self,
        real: &Path,
        metadata: impl FnOnce() -> Option<Metadata>,
    ) -> Result<(), &'static str> {
        let (Some(folder), Some(name)) = (real.parent(), real.file_name()) else { return Ok(()) };
        let name = name.to_string_lossy();
        if !is_document(&name) {
            return Err("it is neither Markdown nor a rule file");
        }
        if self.documents.is_in_pack(real) {
            return Ok(());
        }
        if self.ignored.has_file(real) {
            return Err("git ignores it");
        }
        let metadata = metadata().filter(Metadata::is_file).ok_or("it is no regular file")?;
        self.listed.files.entry(folder.to_owned()).or_default().insert(name.into_owned(), metadata);
        Ok(())
    }
}

impl Glob<'_> {
    /// Hidden files and `node_modules` are skipped unless the glob names them.
    fn skips(self, name: &str) -> bool {
        (name.starts_with('.') || name == "node_modules")
            && (name == ".git" || !self.0.contains(name))
    }

    fn may_match_in(self, folder: &str) -> bool {
        let depth = folder.split('/').count();
        self.0.is_empty()
            || self.0.contains("**")
            || depth < self.0.split('/').count()
            || self.matches(folder)
    }

    /// A glob that names a folder means all that is in it.
    fn matches(self, path: &str) -> bool {
        let pattern = self.0.trim_end_matches('/');
        pattern.is_empty()
            || glob::matches(pattern, path)
            || glob::matches(&format!("{pattern}/**"), path)
    }
}

/// Whether a file with this name can be a source.
pub fn is_document(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        || RULE_FILES.contains(&name)
}
