//! Which files git ignores, read from git's own files. Running git would be too slow.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch::Mode;
use memkit_core::{Env, disk, limits, paths};

use crate::git::Checkout;

const MAX_INCLUDE_DEPTH: usize = 3;

/// The files that hold rules for a whole working tree. Nothing is read until they are asked for.
#[derive(Clone, Debug)]
pub struct IgnoreFiles {
    pub top: PathBuf,
    home: PathBuf,
    /// Git's settings, which may name another file for the user's rules. The last decides.
    settings: Vec<PathBuf>,
    default_excludes: PathBuf,
    checkout: Option<Checkout>,
}

pub struct Ignored<'a> {
    files: &'a IgnoreFiles,
    /// The file with the user's rules for all repositories.
    user_excludes: PathBuf,
    case: Case,
    /// Cached by the folder's path from the top. `None` for a folder that is itself ignored.
    rules: RefCell<HashMap<PathBuf, Option<Rc<Rules>>>>,
}

/// The patterns of one folder's `.gitignore`, which outrank those of its parents.
struct Rules {
    /// How many bytes of a path from the top name that folder.
    prefix: usize,
    patterns: Vec<Pattern>,
    outer: Option<Rc<Rules>>,
}

impl IgnoreFiles {
    /// For the project at `root`. A repository of dotfiles around it doesn't count as its own.
    pub(crate) fn new(env: &Env, root: &Path, checkout: Option<&Checkout>) -> Self {
        let top = checkout.and_then(|checkout| checkout.top_of(root));
        let top = top.filter(|top| *top != env.home).unwrap_or(root);
        let config = env.folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| env.home.join(".config"));
        let mut settings = vec![config.join("git").join("config"), env.home.join(".gitconfig")];
        settings.extend(checkout.map(|checkout| checkout.common.join("config")));
        let default_excludes = config.join("git").join("ignore");
        let checkout = checkout.cloned();
        Self { top: top.to_owned(), home: env.home.clone(), settings, default_excludes, checkout }
    }

    /// Whether git leaves `file` alone: a rule ignores it, and it isn't tracked. This may run git.
    pub fn keep_from_git(&self, file: &Path) -> bool {
        self.open().has_file(file) && !self.checkout.as_ref().is_some_and(|git| git.tracks(file))
    }

    pub fn open(&self) -> Ignored<'_> {
        let settings: Vec<(String, String)> = self
            .settings
            .iter()
            .flat_map(|file| self.settings_in(file, MAX_INCLUDE_DEPTH))
            .collect();
        let value = |key: &str| settings.iter().rfind(|pair| pair.0 == key).map(|pair| &*pair.1);
        let user_excludes = match value("excludesfile") {
            Some(file) => self.expand(&self.home, file),
            None => self.default_excludes.clone(),
        };
        let case = if value("ignorecase") == Some("true") { Case::Fold } else { Case::Sensitive };
        Ignored { files: self, user_excludes, case, rules: RefCell::default() }
    }

    /// The keys, in lower case, and the values in one of git's settings files and in those that it
    /// includes, on whatever condition.
    fn settings_in(&self, file: &Path, depth: usize) -> Vec<(String, String)> {
        let mut settings = Vec::new();
        let mut is_include = false;
        for line in disk::decode(&read(file)).lines().map(str::trim) {
            if line.starts_with('[') {
                is_include = line.to_ascii_lowercase().starts_with("[include");
            }
            let Some((key, value)) = line.split_once('=') else { continue };
            let value = match value.trim().strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => value.split(['#', ';']).next(),
            };
            let value = value.unwrap_or("").trim();
            if is_include && depth > 0 {
                let included = self.expand(file.parent().unwrap_or(file), value);
                settings.extend(self.settings_in(&included, depth - 1));
            } else {
                settings.push((key.trim().to_ascii_lowercase(), value.to_owned()));
            }
        }
        settings
    }

    fn expand(&self, base: &Path, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| base.join(path), |inside| self.home.join(inside))
    }
}

impl Ignored<'_> {
    /// A path outside the working tree is not ignored.
    pub fn has_file(&self, path: &Path) -> bool {
        let Ok(inside) = path.strip_prefix(&self.files.top) else { return false };
        let rules = self.rules_in(inside.parent().unwrap_or(inside));
        rules.is_none_or(|rules| rules.ignore(&paths::slashed(inside), IsFolder::No, self.case))
    }

    pub fn has_folder(&self, path: &Path) -> bool {
        path.strip_prefix(&self.files.top).is_ok_and(|inside| self.rules_in(inside).is_none())
    }

    fn rules_in(&self, folder: &Path) -> Option<Rc<Rules>> {
        if let Some(known) = self.rules.borrow().get(folder) {
            return known.clone();
        }
        let name = paths::slashed(folder);
        let mut files = vec![self.files.top.join(folder).join(".gitignore")];
        let rules = if let Some(parent) = folder.parent() {
            let prefix = name.len() + 1;
            self.rules_in(parent)
                .filter(|outer| !outer.ignore(&name, IsFolder::Yes, self.case))
                .map(|outer| Rules { prefix, patterns: patterns(&files), outer: Some(outer) })
        } else {
            files.splice(
                ..0,
                [self.user_excludes.clone()]
                    .into_iter()
                    .chain(self.files.checkout.as_ref().map(Checkout::exclude)),
            );
            Some(Rules { prefix: 0, patterns: patterns(&files), outer: None })
        };
        let rules = rules.map(Rc::new);
        self.rules.borrow_mut().insert(folder.to_owned(), rules.clone());
        rules
    }
}

#[derive(Clone, Copy, PartialEq)]
enum IsFolder {
    Yes,
    No,
}

impl Rules {
    /// Whether git ignores `path`, which is relative to the top of the working tree.
    fn ignore(&self, path: &str, is_folder: IsFolder, case: Case) -> bool {
        let inside = &path[self.prefix..];
        let name_at = inside.rfind('/').map(|slash| slash + 1);
        let last_byte = inside.bytes().next_back().map(|byte| byte.to_ascii_lowercase());
        let is_dir = Some(is_folder == IsFolder::Yes);
        for pattern in self.patterns.iter().rev() {
            // Comparing the last byte rules out most patterns, and is cheaper than matching.
            let last = pattern.text.last().filter(|byte| byte.is_ascii_alphanumeric());
            if last.is_some_and(|last| Some(last.to_ascii_lowercase()) != last_byte) {
                continue;
            }
            let mode = Mode::NO_MATCH_SLASH_LITERAL;
            if pattern.matches_repo_relative_path(inside.into(), name_at, is_dir, case, mode) {
                return !pattern.is_negative();
            }
        }
        self.outer.as_ref().is_some_and(|outer| outer.ignore(path, is_folder, case))
    }
}

fn patterns(files: &[PathBuf]) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for bytes in files.iter().map(|file| read(file)) {
        patterns.extend(gix_ignore::parse(&bytes, false).map(|(pattern, ..)| pattern));
    }
    patterns
}

fn read(file: &Path) -> Vec<u8> {
    disk::read_bytes(file, limits::NOTE_BYTES).unwrap_or_default()
}
