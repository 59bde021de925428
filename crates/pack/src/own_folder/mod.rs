//! The folder outside the repository in which the user keeps what is theirs of one project: its
//! private entries, and a local pack. Its name also keys the project's journal and receipts.
//!
//! It is named by an id in git's own folder. So it is the same in every worktree and on every
//! branch, follows the repository when that moves, and can't be named by anything that is cloned.
//! A directory with no repository that can be verified is recognised by its [`identity`].
//!
//! A folder is never renamed. Where two turn out to be one project's, one gets an [`ALIAS_FILE`].

mod identity;
mod registry;

use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::config::PROJECT_FILE;
use memkit_core::{Env, Problem, disk, hash, paths, private_folder};
use walkdir::WalkDir;

pub(crate) use self::identity::identity;
use self::registry::Record;
use crate::git::Checkout;

pub(crate) const BRANCH_COPIES: &str = "branches";

const ID_FILE: &str = "memkit-id";
const ID_DIGITS: usize = 16;

/// How the name of a folder starts that was made with no repository to name it.
const BY_PATH: &str = "at-";
/// The file that records which directory such a folder belongs to. The path may be reused.
const MADE_FOR: &str = "made-for";

/// The file that holds the name of the folder to use instead of this one.
const ALIAS_FILE: &str = "alias-of";
const MAX_ALIASES: usize = 16;

#[derive(Clone, Debug)]
pub struct OwnFolder {
    /// The folder in use, which is `named` unless that is an alias.
    pub path: PathBuf,
    named: PathBuf,
    /// `None` if git's folder has the id already, or there is no repository to keep one.
    claim: Option<Claim>,
    root: PathBuf,
    checkout: Option<Checkout>,
}

/// An id that isn't saved in git's folder yet.
#[derive(Clone, Debug)]
struct Claim {
    file: PathBuf,
    id: String,
    /// The folder that goes by that id.
    path: PathBuf,
}

/// Another folder with entries that may be this project's. Only the user can tell.
#[derive(Clone, Debug)]
pub struct RelatedFolder {
    pub path: PathBuf,
    /// Where its project was last seen.
    pub root: PathBuf,
    used_by: UsedBy,
}

/// Who uses a [`RelatedFolder`] today.
#[derive(Clone, Copy, Debug, PartialEq)]
enum UsedBy {
    Nobody,
    /// Another working tree of this clone.
    SameClone,
    /// A separate clone of the same repository, so nothing is amiss.
    OtherClone,
}

impl OwnFolder {
    pub(crate) fn find(env: &Env, root: &Path, checkout: Option<&Checkout>) -> Self {
        let base = paths::real(&env.data).unwrap_or_else(|| env.data.clone());
        let (named, claim) = match checkout.and_then(Checkout::verified_common_dir) {
            Some(git) => by_repository(&base, root, &git, &path_in_repository(root, checkout)),
            None => (by_directory(&base, root), None),
        };
        let path = resolve_aliases(&named);
        Self { path, named, claim, root: root.to_owned(), checkout: checkout.cloned() }
    }

    /// The folder's name, which no other project has.
    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    pub(crate) fn private(&self) -> PathBuf {
        self.path.join("private")
    }

    pub(crate) fn branch_copies(&self) -> PathBuf {
        self.path.join(BRANCH_COPIES)
    }

    pub(crate) fn local(&self) -> PathBuf {
        self.path.join("local")
    }

    /// The folders with entries that every project has. They hold nothing that says whose the own
    /// folder is, so a sandbox may be opened for them.
    pub fn entry_folders(&self) -> [PathBuf; 2] {
        [self.private(), self.branch_copies()]
    }

    /// The copy of the project's settings, as they were when they last could be read.
    pub(crate) fn last_settings(&self) -> PathBuf {
        self.path.join("last-settings")
    }

    pub(crate) fn save_last_settings(&self, text: &str) {
        _ = fs::write(self.last_settings(), text);
    }

    pub(crate) fn has_local_pack(&self) -> bool {
        self.local().join(PROJECT_FILE).exists() && !self.published_marker().exists()
    }

    /// The file that says that this clone has published the local pack, which another still uses.
    pub fn published_marker(&self) -> PathBuf {
        self.path.join(format!("published-{:016x}", hash(self.clone_identity())))
    }

    /// The file that makes this folder an alias. It holds the other folder's [`Self::name`].
    pub fn alias_file(&self) -> PathBuf {
        self.path.join(ALIAS_FILE)
    }

    /// The same project's folder, if it were the one with this name or `path`. `None` unless that
    /// is another folder of this kind.
    pub(crate) fn replaced_by(&self, path: &Path) -> Option<Self> {
        let path = paths::real(&self.base().join(path))
            .filter(|path| path.parent() == self.path.parent())?;
        let path = resolve_aliases(&path);
        (path.is_dir() && path != self.path).then(|| Self { path, ..self.clone() })
    }

    /// Hides the folder from other users, and from a repository around `~`. Call it before writing.
    pub fn protect(&self) {
        Self::prepare_base(self.base());
    }

    /// Creates the folder that holds those of all projects.
    pub fn prepare_base(base: &Path) {
        if !base.exists() && private_folder(base).is_ok() {
            _ = fs::write(base.join(".gitignore"), "*\n");
        }
    }

    /// Creates the folder, and saves what finds it again once the project has moved. If a sandbox
    /// forbids that, the same folder is derived until a later command can.
    pub fn claim(&self) {
        self.protect();
        if private_folder(&self.named).is_err() {
            return;
        }
        // A sandbox lets nobody into a folder that isn't there.
        for folder in self.entry_folders() {
            _ = private_folder(&folder);
        }
        let made_for = self.named.join(MADE_FOR);
        match &self.claim {
            Some(claim) if claim.path == self.named => _ = claim.save_id(),
            Some(claim) => {
                let is_saved = private_folder(&claim.path)
                    .and_then(|()| fs::write(claim.path.join(ALIAS_FILE), name_of(&self.named)))
                    .and_then(|()| claim.save_id());
                // From now on it is the repository's, not that of whatever is cloned to its place.
                _ = is_saved.and_then(|()| fs::write(made_for, &claim.id));
            }
            None if is_named_by_path(&self.named) && !made_for.exists() => {
                _ = fs::write(made_for, identity(&self.root));
            }
            None => {}
        }
        self.register();
    }

    /// Records that this project uses the folder, if that exists.
    pub fn register(&self) {
        if self.named.exists() {
            self.record().save(self.base());
        }
    }

    /// The other folders with entries that look like this project's, as after a fresh clone.
    pub fn related(&self, env: &Env) -> Vec<RelatedFolder> {
        let (mine, mut records) = (self.record(), Record::all(self.base()));
        // A folder from before there were records has none.
        let id = mine.repository.as_ref().and_then(|git| read_id(&git.join(ID_FILE)));
        let names = id
            .map(|id| name_by_id(&id, &mine.inside))
            .into_iter()
            .chain([name_by_path(&self.root)]);
        let unrecorded: Vec<String> =
            names.filter(|name| records.iter().all(|one| one.folder != *name)).collect();
        records.extend(unrecorded.into_iter().map(|folder| Record { folder, ..mine.clone() }));

        let folder_of = |record: &Record| resolve_aliases(&self.base().join(&record.folder));
        let mut related: Vec<RelatedFolder> = Vec::new();
        for record in records.iter().filter(|one| one.may_be_same_project(&mine)) {
            let path = folder_of(record);
            if path == self.path
                || related.iter().any(|one| one.path == path)
                || !has_entries(&path)
            {
                continue;
            }
            let users = records.iter().filter(|one| folder_of(one) == path);
            let found =
                users.filter_map(|one| Self::of_record(env, one)).find(|one| one.path == path);
            let used_by = match &found {
                None => UsedBy::Nobody,
                Some(_) if record.inside != mine.inside => continue,
                Some(_) if record.is_of_same_clone(&mine) => UsedBy::SameClone,
                Some(_) if mine.remote.is_some() && record.remote == mine.remote => {
                    UsedBy::OtherClone
                }
                Some(_) => continue,
            };
            let root = found.map_or_else(|| record.root.clone(), |found| found.root);
            related.push(RelatedFolder { path, root, used_by });
        }
        related
    }

    /// The folders with entries of which no project is known. Format version 2 kept no records, so
    /// the project may be gone, or only not opened since.
    pub fn unrecorded(&self) -> Vec<PathBuf> {
        let records = Record::all(self.base());
        let known: Vec<PathBuf> =
            records.iter().map(|one| resolve_aliases(&self.base().join(&one.folder))).collect();
        let mut folders: Vec<PathBuf> = disk::entries(self.base()).map(|one| one.path()).collect();
        folders.retain(|folder| {
            *folder != self.path && !known.contains(folder) && has_entries(folder)
        });
        folders.sort();
        folders
    }

    /// Whether another clone uses this folder too, as a copy made with `cp -r` does.
    pub fn is_shared_with_a_copy(&self, env: &Env) -> bool {
        let records = Record::all(self.base());
        let mut users = records.iter().filter_map(|record| Self::of_record(env, record));
        users.any(|user| user.path == self.path && user.clone_identity() != self.clone_identity())
    }

    /// The folder of whatever project is at the record's root today.
    fn of_record(env: &Env, record: &Record) -> Option<Self> {
        let root = &record.root;
        root.exists().then(|| Self::find(env, root, Checkout::find(root).as_ref()))
    }

    fn record(&self) -> Record {
        let checkout = self.checkout.as_ref();
        Record {
            folder: name_of(&self.named),
            root: self.root.clone(),
            inside: path_in_repository(&self.root, checkout),
            repository: crate::git::claimed_repository(&self.root, checkout),
            remote: checkout.and_then(Checkout::remote).map(hash),
        }
    }

    /// The same in all worktrees, and different in a copy.
    fn clone_identity(&self) -> String {
        let git = self.checkout.as_ref().and_then(Checkout::verified_common_dir);
        identity(git.as_deref().unwrap_or(&self.root))
    }

    fn base(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

impl RelatedFolder {
    /// Names the folder, and the command that restores it.
    pub fn problem(&self) -> Problem {
        let what =
            if self.path.join("local").exists() { "local memory" } else { "private entries" };
        let message = format!("has your {what} of {}, not read here", self.root.display());
        let mut remedy = format!(
            "if that is this project, run `memkit init --restore-private {}`",
            name_of(&self.path)
        );
        if self.used_by == UsedBy::Nobody {
            remedy += ", and if not, move that folder away";
        }
        Problem::unreadable(paths::slashed(&self.path), message, remedy)
    }

    /// Whether this project lacks what should be its own.
    pub fn is_missed(&self) -> bool {
        self.used_by != UsedBy::OtherClone
    }
}

impl Claim {
    fn save_id(&self) -> std::io::Result<()> {
        fs::write(&self.file, format!("{}\n", self.id))
    }
}

/// The folder of the project that is at the path `inside` of the repository with the folder `git`.
fn by_repository(base: &Path, root: &Path, git: &Path, inside: &str) -> (PathBuf, Option<Claim>) {
    let file = git.join(ID_FILE);
    let known = read_id(&file);
    let id = known.clone().unwrap_or_else(|| first_id(git));
    let path = base.join(name_by_id(&id, inside));
    let claim = Claim { file, id, path: path.clone() };
    // The project may be older than its repository.
    if !path.exists() {
        let older = by_directory(base, root);
        if is_named_by_path(&older) && older.exists() && is_made_for(&older, root) {
            return (older, Some(claim));
        }
    }
    (path, known.is_none().then_some(claim))
}

/// The folder that the directory `root` had when it was last seen, under whatever path, or else
/// one that is named by its path.
fn by_directory(base: &Path, root: &Path) -> PathBuf {
    if let Some(record) = Record::of_directory(base, root) {
        return base.join(record.folder);
    }
    let by_path = base.join(name_by_path(root));
    if is_made_for(&by_path, root) {
        return by_path;
    }
    base.join(format!("{BY_PATH}{:016x}", hash(paths::slashed(root) + &identity(root))))
}

fn resolve_aliases(folder: &Path) -> PathBuf {
    let target = |folder: &PathBuf| {
        let name = fs::read_to_string(folder.join(ALIAS_FILE)).ok()?;
        Some(folder.with_file_name(Path::new(name.trim()).file_name()?))
    };
    let chain = std::iter::successors(Some(folder.to_owned()), target);
    chain.take(MAX_ALIASES).last().unwrap_or_else(|| folder.to_owned())
}

/// The path of `root` from the top of its working tree. A repository may have several projects.
fn path_in_repository(root: &Path, checkout: Option<&Checkout>) -> String {
    let top = checkout.and_then(|checkout| checkout.top_of(root));
    top.map(|top| paths::shown(top, root)).unwrap_or_default()
}

fn has_entries(folder: &Path) -> bool {
    let mut files = WalkDir::new(folder).into_iter().flatten();
    files.any(|file| file.path().extension().is_some_and(|ending| ending == "md"))
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn name_by_id(id: &str, inside: &str) -> String {
    match inside {
        "" => id.to_owned(),
        inside => format!("{id}-{:08x}", hash(inside) as u32),
    }
}

fn name_by_path(root: &Path) -> String {
    format!("{BY_PATH}{:016x}", hash(paths::slashed(root)))
}

fn is_named_by_path(folder: &Path) -> bool {
    name_of(folder).starts_with(BY_PATH)
}

/// Also true of a folder that names no directory, or isn't there.
fn is_made_for(folder: &Path, root: &Path) -> bool {
    fs::read_to_string(folder.join(MADE_FOR)).ok().is_none_or(|made| made == identity(root))
}

fn read_id(file: &Path) -> Option<String> {
    let id = disk::decode(&disk::read_bytes(file, 64).ok()?).trim().to_owned();
    (id.len() == ID_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(id)
}

fn first_id(git: &Path) -> String {
    format!("{:016x}", hash(paths::slashed(git) + &identity(git)))
}
