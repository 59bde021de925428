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

const INCLUDE_DEPTH: usize = 3;

/// The files that hold rules for a whole working tree. Nothing is read until they are asked for.
#[derive(Clone, Debug)]
pub struct IgnoreFiles {
    pub top: PathBuf,
    home: PathBuf,
    /// Git's settings, which may name another file for the user's rules. The last decides.
    settings: Vec<PathBuf>,
    usual: PathBuf,
    exclude: Option<PathBuf>,
}

pub struct Ignored<'a> {
    files: &'a IgnoreFiles,
    /// The file with the user's rules for all repositories.
    of_user: PathBuf,
    case: Case,
    /// By the folder, from the top. `None` for one that is ignored itself.
    rules: RefCell<HashMap<PathBuf, Option<Rc<Rules>>>>,
}

/// Those of one folder's `.gitignore`, which outrank those further out.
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
        let own = env
            .folder_in("XDG_CONFIG_HOME")
            .unwrap_or_else(|| env.home.join(".config"))
            .join("git");
        let mut settings = vec![own.join("config"), env.home.join(".gitconfig")];
        settings.extend(checkout.map(|checkout| checkout.common().join("config")));
        let exclude = checkout.map(Checkout::exclude);
        Self {
            top: top.to_owned(),
            home: env.home.clone(),
            settings,
            usual: own.join("ignore"),
            exclude,
        }
    }

    pub fn open(&self) -> Ignored<'_> {
        let settings: Vec<(String, String)> =
            self.settings.iter().flat_map(|file| self.settings_in(file, INCLUDE_DEPTH)).collect();
        let value =
            |key: &str| settings.iter().rfind(|(own, _)| own == key).map(|(_, value)| value);
        Ignored {
            files: self,
            of_user: value("excludesfile")
                .map_or(self.usual.clone(), |file| self.expand(&self.home, file)),
            case: if value("ignorecase").is_some_and(|on| on == "true") {
                Case::Fold
            } else {
                Case::Sensitive
            },
            rules: RefCell::default(),
        }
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
            let outer = self
                .rules_in(parent)
                .filter(|outer| !outer.ignore(&name, IsFolder::Yes, self.case));
            outer.map(|outer| Rules {
                prefix: name.len() + 1,
                patterns: patterns(&files),
                outer: Some(outer),
            })
        } else {
            files.splice(..0, [self.of_user.clone()].into_iter().chain(self.files.exclude.clone()));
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
    /// `path` is from the top.
    fn ignore(&self, path: &str, is_folder: IsFolder, case: Case) -> bool {
        let inside = &path[self.prefix..];
        let name_at = inside.rfind('/').map(|slash| slash + 1);
        let matches = |pattern: &&Pattern| {
            let is_folder = Some(is_folder == IsFolder::Yes);
            // Few patterns get past their last letter, which spares the matcher.
            let last = pattern.text.last().filter(|sign| sign.is_ascii_alphanumeric());
            last.is_none_or(|last| {
                inside.bytes().next_back().is_some_and(|own| own.eq_ignore_ascii_case(last))
            }) && pattern.matches_repo_relative_path(
                inside.into(),
                name_at,
                is_folder,
                case,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        };
        match self.patterns.iter().rfind(matches) {
            Some(pattern) => !pattern.is_negative(),
            None => self.outer.as_ref().is_some_and(|outer| outer.ignore(path, is_folder, case)),
        }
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
