//! Finds the [`Project`]: its root, its settings, its pack and the repository around it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::config::Config;
use memkit_core::paths::{self, Fence};
use memkit_core::{Env, Hint, Problem, SourceId, fail};

use crate::branch_copies::visible;
use crate::documents::Documents;
use crate::git::Checkout;
use crate::ignored::IgnoreFiles;
use crate::mode::Mode;
use crate::own_folder::OwnFolder;
use crate::pack::{self, Pack};
use crate::settings::{hidden_by_local, read_pack, shared_mode};
use crate::site::Site;
use crate::source::{Maintainer, Source};

#[derive(Clone, Debug)]
pub struct Project {
    /// The pack's folder, or where `init` would put one.
    pub root: PathBuf,
    pub checkout: Option<Checkout>,
    pub config: Config,
    /// `None` for the global pack, and in the project as others see it.
    pub own_folder: Option<OwnFolder>,
    pack: Pack,
    state: State,
}

/// Whether a pack is a project's, or the user's own for every project.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Project,
    Global,
}

impl Level {
    /// What a command for a pack of this level starts with.
    pub fn program(self) -> &'static str {
        if self == Self::Global { "memkit --global" } else { "memkit" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// A folder with a pack, or with a `.memkit.toml`.
    SetUp,
    /// A folder that `init` hasn't been run in.
    Bare,
    /// The user's own pack, as `--global` gives it. It is made when it is first written to.
    Global,
}

impl Project {
    /// Walks up from `start`, no further than the repository's top. A worktree with no pack uses
    /// the main checkout's, and a submodule that of the repository around it.
    pub fn find(env: &Env, start: &Path) -> Self {
        let project = Self::find_in_checkout(env, start);
        if let Some(folder) = project.checkout.as_ref().and_then(Checkout::parent_project)
            && !project.is_certain()
        {
            let outer = Self::find(env, folder);
            if outer.state == State::SetUp && outer.checkout.is_some() {
                return outer;
            }
        }
        project
    }

    /// Like [`Self::find`], but a submodule is a project of its own.
    pub fn find_in_checkout(env: &Env, start: &Path) -> Self {
        let start = paths::real(start).unwrap_or_else(|| start.to_owned());
        let checkout = Checkout::find(&start);
        let config = Config::of_user(env);
        let at = |folder: &Path| Self::at(env, folder, checkout.clone(), config.clone());

        let mut found: Option<Self> = None;
        for folder in candidates(&start, checkout.as_ref()) {
            let outer = at(&folder);
            if outer.state != State::SetUp || outer.is_stray() {
                continue;
            }
            // From inside `docs/memory`, or beside a stray diary, the pack further up is meant.
            if found.as_ref().is_none_or(|inner| !inner.is_certain() || inner.is_notes_of(&outer)) {
                found = Some(outer);
            }
        }
        found.unwrap_or_else(|| at(checkout.as_ref().map_or(&start, |checkout| &checkout.top)))
    }

    /// Whether the project is set up, with more evidence than any folder might have by chance.
    pub fn is_certain(&self) -> bool {
        self.state == State::SetUp && !self.pack.is_doubtful()
    }

    /// Whether the pack is only a page such as `docs/03-glossary.md`, deep inside a repository.
    fn is_stray(&self) -> bool {
        let Some(checkout) = &self.checkout else { return false };
        checkout.top_of(&self.root) != Some(&self.root) && self.pack.is_one_page()
    }

    /// The same folder's project, after its files have changed.
    pub fn reloaded(&self, env: &Env) -> Self {
        match self.state {
            State::Global => Self::global(env),
            _ => Self::at(env, &self.root, self.checkout.clone(), Config::of_user(env)),
        }
    }

    pub fn global(env: &Env) -> Self {
        Self {
            root: env.config.clone(),
            checkout: None,
            config: Config::of_user(env),
            own_folder: None,
            pack: Pack::global(env),
            state: State::Global,
        }
    }

    fn at(env: &Env, root: &Path, checkout: Option<Checkout>, config: Config) -> Self {
        let own = OwnFolder::find(env, root, checkout.as_ref());
        Self::read(env, root, checkout, own, config)
    }

    /// The project as it would be with `folder` as its own. `None` if that can't be.
    pub fn with_own_folder(&self, env: &Env, folder: &Path) -> Option<Self> {
        let own = self.own_folder.as_ref()?.replaced_by(folder)?;
        Some(Self::read(env, &self.root, self.checkout.clone(), own, Config::of_user(env)))
    }

    fn read(
        env: &Env,
        root: &Path,
        checkout: Option<Checkout>,
        own: OwnFolder,
        mut config: Config,
    ) -> Self {
        let top = checkout.as_ref().and_then(|checkout| checkout.top_of(root)).unwrap_or(root);
        let trusted = config.trust.iter().filter_map(|folder| paths::real(folder));
        let inside = [own.path.clone()].into_iter().chain(trusted).chain([top.to_owned()]);
        let site = Site::of_project(root, Fence::Around(inside.collect()));

        let shared = Pack::list(site.clone(), root.to_owned());
        let mut pack = if own.has_local_pack() {
            config.problems.extend(hidden_by_local(shared));
            let local = Pack::list(site.clone(), own.local());
            read_pack(env, local, checkout.as_ref(), &own, &mut config).in_mode(Mode::Local)
        } else {
            let pack = read_pack(env, shared, checkout.as_ref(), &own, &mut config);
            let mode = shared_mode(&pack, &mut config, checkout.as_ref());
            pack.in_mode(mode)
        };
        pack.private = Some(Box::new(Pack::private_in(site, own.private())));
        pack.repository = checkout.as_ref().map(|checkout| checkout.common.clone());

        let is_set_up = pack.is_found || pack.is_configured();
        let state = if is_set_up { State::SetUp } else { State::Bare };
        Self { root: root.to_owned(), checkout, config, own_folder: Some(own), pack, state }
    }

    /// For setting up: each working tree of a local pack needs its own files for the agent.
    pub fn in_working_tree(&self, env: &Env) -> Self {
        if self.pack.is_seen_by_git() {
            return self.clone();
        }
        Self::at(env, &self.working_root(), self.checkout.clone(), Config::of_user(env))
    }

    /// The project as it will be with a new local pack.
    pub fn as_local(&self) -> Self {
        let Some(own) = &self.own_folder else { return self.clone() };
        let mut pack = Pack::new(Pack::list(self.site().clone(), own.local()), None);
        (pack.mode, pack.private) = (Mode::Local, self.pack.private.clone());
        Self { pack, state: State::SetUp, ..self.clone() }
    }

    /// The project as it will be once its local pack is in its root.
    pub fn as_published(&self) -> Self {
        Self { pack: self.pack.moved_to(&self.root).in_mode(Mode::Plain), ..self.clone() }
    }

    /// The project as it will be once its pack is a team's, with these `notes`.
    pub fn as_team(&self, notes: PathBuf) -> Self {
        let mode = Mode::team_on(self.checkout.as_ref().and_then(Checkout::branch));
        let mut pack = self.pack.clone().in_mode(mode);
        pack.notes = Some(notes);
        Self { pack, ..self.clone() }
    }

    /// The project as somebody else sees it, with nothing that is the user's alone.
    pub fn for_others(&self) -> Self {
        let mut project = self.clone();
        project.pack.private = None;
        project.own_folder = None;
        project.config.sources.clear();
        project.config.auto_memory = false;
        project
    }

    pub fn is_for_others(&self) -> bool {
        self.level() == Level::Project && self.own_folder.is_none()
    }

    /// Keeps a copy of the settings if they can be read, for a time when they can't.
    pub fn remember_settings(&self, env: &Env) {
        let (Some(own), file) = (&self.own_folder, self.pack.settings_file()) else { return };
        let Ok(text) = self.site().read(&file).map(Option::unwrap_or_default) else { return };
        let is_news = std::fs::read_to_string(own.last_settings()).unwrap_or_default() != text;
        if is_news && self.reloaded(env).config.broken.is_empty() {
            own.save_last_settings(&text);
        }
    }

    /// The problem to report if a sparse checkout leaves out files of the pack. This runs git.
    pub fn sparse_checkout_problem(&self) -> Option<Problem> {
        let mut places = self.pack.reading_order();
        places.push(self.pack.settings_file());
        places.push(self.pack.notes.clone().unwrap_or_else(|| self.pack.home().join(pack::NOTES)));
        let file = self.checkout.as_ref()?.first_left_out(&places)?;
        let folder = file.rsplit_once('/').map_or(file.as_str(), |(folder, _)| folder);
        let folder = folder.trim_end_matches(&format!("/{}", pack::ARCHIVE));
        let remedy = format!("run `git sparse-checkout add {folder}`");
        Some(Problem::unreadable(
            &file,
            "is left out by the sparse checkout, so the memory and its guards aren't whole",
            remedy,
        ))
    }

    /// Whether this is no pack of its own, but a part of the notes folder of `outer`.
    fn is_notes_of(&self, outer: &Self) -> bool {
        let Some(notes) = &outer.pack.notes else { return false };
        self.pack.notes.as_ref() == Some(notes) || self.root.starts_with(notes)
    }

    /// Whether the user has turned the hook off for `folder`, which is in this project, or for the
    /// main checkout of its worktree.
    pub fn is_off_in(&self, folder: &Path) -> bool {
        self.config.is_off_in(folder)
            || self.main_root().is_some_and(|root| self.config.is_off_in(&root))
    }

    /// The pack, if there is one.
    pub fn pack(&self) -> Option<&Pack> {
        // Private entries are the same on a branch that is older than the pack.
        let is_there = self.state == State::SetUp
            || self.pack.is_found
            || self.pack.private_in_use().is_some();
        is_there.then_some(&self.pack)
    }

    /// The pack, or an error that suggests `init`.
    pub fn require_pack(&self) -> Result<&Pack> {
        if self.state == State::Bare {
            fail!(
                "there is no memory in {}; run {} there first",
                self.root.display(),
                Hint::run("init")
            );
        }
        Ok(&self.pack)
    }

    /// The pack, or the default one that `init` would make.
    pub fn pack_or_default(&self) -> &Pack {
        &self.pack
    }

    pub fn site(&self) -> &Site {
        self.pack.site()
    }

    pub fn level(&self) -> Level {
        if self.state == State::Global { Level::Global } else { Level::Project }
    }

    /// The folder of the work that the memory is about. The global pack is about none.
    pub fn tree(&self) -> Option<&Path> {
        (self.state != State::Global).then_some(&self.root)
    }

    /// The user's own pack, unless that is this one.
    pub fn global_pack(&self, env: &Env) -> Option<Pack> {
        let is_there = self.own_folder.is_some() && env.config.join(pack::NOTES).exists();
        is_there.then(|| Pack::global(env))
    }

    /// All that the hook searches, by precedence. `agent_memory` are the folders of the agents' own
    /// notes on the project.
    pub fn sources(&self, env: &Env, agent_memory: &[PathBuf]) -> Vec<Source> {
        let packs = self.pack().into_iter().flat_map(Pack::with_private);
        let mut sources: Vec<Source> = packs.map(|(id, pack)| Source::of_pack(id, pack)).collect();
        sources.extend(self.branch_copies());
        sources.extend(self.global_pack(env).map(|pack| Source::of_pack(SourceId::Global, &pack)));

        sources.extend(self.agent_sources(agent_memory));
        sources.extend(self.pack().map(Source::of_finished));
        sources.extend(self.pack().and_then(Source::of_tended));
        sources.extend(self.documents(env));
        sources.extend(self.config.sources.iter().map(|path| Source::of_listed(path, self.site())));
        sources
    }

    /// The copies of what this clone has saved, and this working tree lacks, if there are any.
    pub fn branch_copies(&self) -> Option<Source> {
        let (folder, checkout) = self.branch_copy_folder()?;
        let files = visible::files(&folder, &self.pack, &checkout);
        (!files.is_empty()).then(|| Source::of_branch_copies(files, &self.pack))
    }

    /// The folder of branch copies, and the working tree that has the pack. A local pack needs no
    /// copies, since all branches have it.
    pub fn branch_copy_folder(&self) -> Option<(PathBuf, Checkout)> {
        let checkout = self.checkout.as_ref().filter(|_| self.pack.is_seen_by_git())?;
        let tree = checkout.in_tree(checkout.top_of(&self.root)?.to_owned());
        Some((self.own_folder.as_ref()?.branch_copies(), tree))
    }

    /// The repository's own documents, if its settings list any.
    pub fn documents(&self, env: &Env) -> Option<Source> {
        let items = self.config.project_sources.clone().filter(|items| !items.is_empty())?;
        let documents = Documents::new(items, &self.pack, self.ignore_files(env));
        Some(Source::of_documents(documents, &self.pack))
    }

    /// The agents' own notes on the project, which are in `folders`.
    pub fn agent_sources(&self, folders: &[PathBuf]) -> Vec<Source> {
        let source = |folder: &PathBuf| {
            Source::of_folder(SourceId::AgentMemory, folder, self.site(), Maintainer::Agent)
        };
        folders.iter().map(source).collect()
    }

    /// The top of the working tree in use, or with no repository the project's root.
    pub fn top(&self) -> &Path {
        self.checkout.as_ref().map_or(&self.root, |checkout| &checkout.top)
    }

    /// The ignore rules of the working tree that contains the root.
    pub fn ignore_files(&self, env: &Env) -> IgnoreFiles {
        IgnoreFiles::new(env, &self.root, self.checkout.as_ref())
    }

    /// The project's root in the working tree in use, which differs from `root` where a worktree
    /// borrows the main checkout's pack.
    pub fn working_root(&self) -> PathBuf {
        if let Some(Checkout { top, main, .. }) = &self.checkout
            && !self.root.starts_with(top)
            && let Ok(inside) = self.root.strip_prefix(main)
        {
            return top.join(inside);
        }
        self.root.clone()
    }

    /// The project's root in the main checkout, if it is in another working tree.
    pub fn main_root(&self) -> Option<PathBuf> {
        let Checkout { top, main, .. } = self.checkout.as_ref()?;
        let inside = self.root.strip_prefix(top).ok()?;
        (top != main).then(|| joined(main, inside))
    }

    /// Git's name for the linked worktree that has the root. `None` in the main checkout.
    pub fn worktree(&self) -> Option<String> {
        self.checkout
            .as_ref()
            .filter(|checkout| self.root.starts_with(&checkout.top))?
            .worktree_name()
    }

    /// The project's root in each of the repository's working trees. `None` for the global pack.
    pub fn all_roots(&self) -> Option<Vec<PathBuf>> {
        let mut roots = vec![self.tree()?.to_owned()];
        if let Some(checkout) = &self.checkout {
            let top_of_root = checkout.top_of(&self.root).unwrap_or(&self.root);
            let inside = self.root.strip_prefix(top_of_root).unwrap_or(Path::new(""));
            roots.extend(checkout.worktrees().iter().map(|top| joined(top, inside)));
        }
        Some(roots)
    }
}

/// The folders that may hold the pack for `start`, the nearest first.
fn candidates(start: &Path, checkout: Option<&Checkout>) -> Vec<PathBuf> {
    let Some(Checkout { top, main, .. }) = checkout else {
        let folders =
            start.ancestors().take_while(|folder| *folder == start || !is_world_writable(folder));
        return folders.map(Path::to_owned).collect();
    };

    let inside = start.strip_prefix(top).unwrap_or(Path::new(""));
    let mut folders: Vec<PathBuf> = inside.ancestors().map(|above| joined(top, above)).collect();
    if main != top {
        folders.extend(inside.ancestors().map(|above| joined(main, above)));
    }
    folders
}

/// Like `join`, with no slash at the end where `inside` is empty.
fn joined(top: &Path, inside: &Path) -> PathBuf {
    top.join(inside).components().collect()
}

/// Whether anybody may put files in `folder`, as in `/tmp`. A pack there is not the user's.
#[cfg(unix)]
fn is_world_writable(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    const STICKY_AND_OPEN: u32 = 0o1002;
    folder.metadata().is_ok_and(|metadata| metadata.mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
}

#[cfg(not(unix))]
fn is_world_writable(folder: &Path) -> bool {
    folder.parent().is_none()
}
