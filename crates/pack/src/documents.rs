//! The files that a project lists under `sources`.
//!
//! A clone writes that list. So only Markdown and rule files count, only inside the repository, and
//! none that git ignores. A link is judged by its target.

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
const MOST_ITEMS: usize = 1000;
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Clone, Debug)]
pub struct Documents {
    items: Vec<String>,
    root: PathBuf,
    /// The pack's own files and folders, as real paths.
    own: Vec<PathBuf>,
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
    left: usize,
    /// The real paths of the folders that links have led the present item to.
    entered: Vec<PathBuf>,
}

/// The part of a glob below its fixed folders. It is empty for a folder.
#[derive(Clone, Copy)]
struct Wanted<'a>(&'a str);

impl Documents {
    pub(crate) fn new(items: Vec<String>, pack: &Pack, ignore_files: IgnoreFiles) -> Self {
        let files = pack.layout.files.iter().map(|file| pack.path_of(file));
        let own = files.chain(pack.notes.clone()).chain([pack.archive(), pack.cues_file()]);
        let own = own.filter_map(|path| paths::real(&path)).collect();
        Self { items, root: pack.site().root.clone(), own, ignore_files }
    }

    pub(crate) fn list(&self) -> Listed {
        let ignored = self.ignore_files.open();
        let (listed, entered) = (Listed::default(), Vec::new());
        let mut walk = Walk { documents: self, ignored, listed, left: limits::FILES, entered };
        let mut seen = HashSet::new();
        for (number, item) in self.items.iter().filter(|item| seen.insert(*item)).enumerate() {
            if number == MOST_ITEMS {
                let message =
                    format!("`sources` has more than {MOST_ITEMS} items, and the rest are skipped");
                walk.listed.problems.push(Problem::unreadable(
                    PROJECT_FILE,
                    message,
                    "list their folders instead",
                ));
                break;
            }
            if let Err(cause) = walk.add_item(item) {
                let message = format!("`{item}` in `sources` is skipped: {cause}");
                let remedy = "correct it, or list it in your own config.toml";
                walk.listed.problems.push(Problem::unreadable(PROJECT_FILE, message, remedy));
            }
        }
        walk.listed
    }
}

impl Walk<'_> {
    fn add_item(&mut self, item: &str) -> Result<(), String> {
        let item = item.trim().replace('\\', "/");
        let is_glob = item.contains(WILDCARDS) && !self.documents.root.join(&item).exists();
        let wildcard = item.find(WILDCARDS).filter(|_| is_glob);
        let cut =
            wildcard.map_or(item.len(), |at| item[..at].rfind('/').map_or(0, |slash| slash + 1));
        let (fixed, wanted) = item.split_at(cut);
        if item.is_empty() {
            return Err("it is empty".into());
        }
        if let Some(fault) = glob::fault(wanted) {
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
        self.add_folder(&real, "", Wanted(wanted));
        if self.left == 0 {
            return Err(format!("the sources have more than {} files", limits::FILES));
        }
        Ok(())
    }

    /// Where `path` really is.
    fn inside(&self, path: &Path) -> Result<PathBuf, &'static str> {
        const OUTSIDE: &str = "it is not inside the repository";
        let real = paths::real(path).ok_or("there is no such file or folder")?;
        let inside = real.strip_prefix(&self.documents.ignore_files.top).map_err(|_| OUTSIDE)?;
        let is_gits = inside.iter().any(|part| part.eq_ignore_ascii_case(".git"));
        if is_gits || path.iter().any(|part| part == "~") { Err(OUTSIDE) } else { Ok(real) }
    }

    /// `below` is the path from the item's fixed folder to the real `folder`, with a slash after
    /// it.
    fn add_folder(&mut self, folder: &Path, below: &str, wanted: Wanted) {
        if self.documents.own.iter().any(|own| folder.starts_with(own))
            || self.ignored.has_folder(folder)
        {
            return;
        }
        for entry in disk::entries(folder) {
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else {
                continue;
            };
            if wanted.passes_over(&name) || kind.is_file() && !is_document(&name) {
                continue;
            }
            let Some(left) = self.left.checked_sub(1) else { return };
            self.left = left;
            let below = format!("{below}{name}");
            if kind.is_symlink() {
                self.add_link(&entry.path(), &below, wanted);
            } else if kind.is_dir() && wanted.may_be_in(&below) {
                self.add_folder(&entry.path(), &format!("{below}/"), wanted);
            } else if wanted.has(&below) {
                _ = self.add_file(&entry.path(), || entry.metadata().ok());
            }
        }
    }

    fn add_link(&mut self, link: &Path, below: &str, wanted: Wanted) {
        let Ok(real) = self.inside(link) else { return };
        if !real.is_dir() {
            if wanted.has(below) {
                _ = self.add_file(&real, || real.metadata().ok());
            }
        } else if wanted.may_be_in(below)
            && !self.entered.iter().any(|seen| seen.starts_with(&real) || real.starts_with(seen))
        {
            self.entered.push(real.clone());
            self.add_folder(&real, &format!("{below}/"), wanted);
        }
    }

    /// One that is the pack's is passed over without a word: it is recalled all the same.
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
        if self.documents.own.iter().any(|own| real.starts_with(own)) {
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

impl Wanted<'_> {
    /// What is hidden counts only where the glob names it.
    fn passes_over(self, name: &str) -> bool {
        (name.starts_with('.') || name == "node_modules")
            && (name == ".git" || !self.0.contains(name))
    }

    fn may_be_in(self, folder: &str) -> bool {
        let depth = folder.split('/').count();
        self.0.is_empty()
            || self.0.contains("**")
            || depth < self.0.split('/').count()
            || self.has(folder)
    }

    /// A glob that names a folder means all that is in it.
    fn has(self, path: &str) -> bool {
        let pattern = self.0.trim_end_matches('/');
        pattern.is_empty()
            || glob::matches(pattern, path)
            || glob::matches(&format!("{pattern}/**"), path)
    }
}

/// Whether a file with this name can be a source.
pub fn is_document(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    EXTENSIONS.iter().any(|own| extension.eq_ignore_ascii_case(own)) || RULE_FILES.contains(&name)
}
