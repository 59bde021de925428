//! Finds the [`Project`]: its root, its settings, its pack and the repository around it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use memkit_core::config::{Config, PROJECT_FILE};
use memkit_core::paths::{self, Fence};
use memkit_core::{Env, Problem, SourceId};

use crate::documents::Documents;
use crate::file_names;
use crate::git::Checkout;
use crate::ignored::IgnoreFiles;
use crate::listing::Listing;
use crate::pack::{self, Pack};
use crate::site::Site;
use crate::source::{Keeper, Source};

#[derive(Clone, Debug)]
pub struct Project {
    /// The pack's folder, or where `init` would put one.
    pub root: PathBuf,
    pub checkout: Option<Checkout>,
    pub config: Config,
    pack: Pack,
    standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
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
        let own = Self::find_in_checkout(env, start);
        let around = own.checkout.as_ref().and_then(Checkout::folder_around);
        match around.filter(|_| !own.is_certain()).map(|folder| Self::find(env, folder)) {
            Some(outer) if outer.standing == Standing::SetUp && outer.checkout.is_some() => outer,
            _ => own,
        }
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
            let Some(nearer) = &found else {
                found =
                    Some(outer).filter(|one| one.standing == Standing::SetUp && !one.is_stray());
                continue;
            };
            // From inside `docs/memory`, or beside a stray diary, the pack further up is meant.
            if outer.standing == Standing::SetUp
                && !outer.is_stray()
                && (!nearer.is_certain() || nearer.is_notes_of(&outer))
            {
                found = Some(outer);
            }
        }
        found.unwrap_or_else(|| at(checkout.as_ref().map_or(&start, |checkout| &checkout.top)))
    }

    /// Whether it is set up with more than what any folder might have.
    fn is_certain(&self) -> bool {
        self.standing == Standing::SetUp && !self.pack.is_doubtful()
    }

    /// Whether it is only a page such as `docs/03-glossary.md`, somewhere inside a repository.
    fn is_stray(&self) -> bool {
        let is_inside = self
            .checkout
            .as_ref()
            .is_some_and(|checkout| checkout.top_of(&self.root) != Some(&self.root));
        is_inside && self.pack.is_one_page()
    }

    /// The same folder's project, after its files have changed.
    pub fn as_it_is_now(&self, env: &Env) -> Self {
        match self.standing {
            Standing::Global => Self::global(env),
            _ => Self::at(env, &self.root, self.checkout.clone(), Config::of_user(env)),
        }
    }

    pub fn global(env: &Env) -> Self {
        Self {
            root: env.config.clone(),
            checkout: None,
            config: Config::of_user(env),
            pack: Pack::global(env),
            standing: Standing::Global,
        }
    }

    fn at(env: &Env, root: &Path, checkout: Option<Checkout>, mut config: Config) -> Self {
        let top = checkout.as_ref().and_then(|checkout| checkout.top_of(root)).unwrap_or(root);
        let trusted = config.trust.iter().filter_map(|folder| paths::real(folder));
        let fence = Fence::Around(trusted.chain([top.to_owned()]).collect());
        let listing = Pack::list(Site::of_project(root, fence));

        let is_configured = listing.names().any(|name| name == PROJECT_FILE);
        if is_configured {
            match listing.site.fence.resolve(&root.join(PROJECT_FILE)) {
                Ok(file) => config.overlay_project(env, &file),
                Err(cause) => config.problems.push(cause.problem(PROJECT_FILE)),
            }
        }

        let notes = find_notes(&listing, &mut config);
        let mut pack = Pack::new(listing, notes);
        file_names::apply(env, &mut config, &mut pack);
        let standing =
            if is_configured || pack.is_found() { Standing::SetUp } else { Standing::Bare };
        Self { root: root.to_owned(), checkout, config, pack, standing }
    }

    /// Whether this is no pack of its own, but a part of the notes folder of `outer`.
    fn is_notes_of(&self, outer: &Self) -> bool {
        let Some(notes) = &outer.pack.notes else { return false };
        self.pack.notes.as_ref() == Some(notes) || self.root.starts_with(notes)
    }

    /// The pack, if there is one.
    pub fn pack(&self) -> Option<&Pack> {
        let is_there = self.standing == Standing::SetUp || self.pack.is_found();
        is_there.then_some(&self.pack)
    }

    /// The pack, for a command that has no use without one.
    pub fn require_pack(&self) -> Result<&Pack> {
        ensure!(
            self.standing != Standing::Bare,
            "there is no memory pack in {}; run `memkit init` there first",
            self.root.display()
        );
        Ok(&self.pack)
    }

    /// The pack, or the default one that `init` would make.
    pub fn pack_or_default(&self) -> &Pack {
        &self.pack
    }

    pub fn site(&self) -> &Site {
        self.pack.site()
    }

    /// The folder of the work that the memory is about. The global pack is about none.
    pub fn tree(&self) -> Option<&Path> {
        (self.standing != Standing::Global).then_some(&self.root)
    }

    /// The user's own pack, unless that is this one.
    pub fn global_pack(&self, env: &Env) -> Option<Pack> {
        let is_there = self.tree().is_some() && env.config.join(pack::NOTES).exists();
        is_there.then(|| Pack::global(env))
    }

    /// All that the hook searches, by precedence. `agent_memory` are the folders of the agents' own
    /// notes on the project.
    pub fn sources(&self, env: &Env, agent_memory: &[PathBuf]) -> Vec<Source> {
        let mut sources = Vec::new();
        sources.extend(self.pack().map(|pack| Source::of_pack(SourceId::Project, pack)));
        sources.extend(self.global_pack(env).map(|pack| Source::of_pack(SourceId::Global, &pack)));

        sources.extend(self.agent_sources(agent_memory));
        sources.extend(self.pack().map(Source::of_finished));
        sources.extend(self.documents(env));
        sources.extend(self.config.sources.iter().map(|path| Source::of_listed(path, self.site())));
        sources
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
            Source::of_folder(SourceId::AgentMemory, folder, self.site(), Keeper::Agent)
        };
        folders.iter().map(source).collect()
    }

    /// The top of the working tree in use, or with no repository the project's root.
    pub fn top(&self) -> &Path {
        self.checkout.as_ref().map_or(&self.root, |checkout| &checkout.top)
    }

    /// What says which files git ignores in the working tree that has the root.
    pub fn ignore_files(&self, env: &Env) -> IgnoreFiles {
        let checkout = self.checkout.as_ref();
        let top = checkout.and_then(|checkout| checkout.top_of(&self.root));
        IgnoreFiles::new(env, top.unwrap_or(&self.root), checkout)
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
        let Checkout { top, main, .. } =
            self.checkout.as_ref().filter(|one| one.top != one.main)?;
        Some(joined(main, self.root.strip_prefix(top).ok()?))
    }

    /// The project's root in each of the repository's working trees. `None` for the global pack.
    pub fn all_roots(&self) -> Option<Vec<PathBuf>> {
        let mut roots = vec![self.tree()?.to_owned()];
        if let Some(checkout) = &self.checkout {
            let own_top = checkout.top_of(&self.root).unwrap_or(&self.root);
            let inside = self.root.strip_prefix(own_top).unwrap_or(Path::new(""));
            roots.extend(checkout.worktrees().iter().map(|top| joined(top, inside)));
        }
        Some(roots)
    }
}

/// The folders that may hold the pack for `start`, the nearest first.
fn candidates(start: &Path, checkout: Option<&Checkout>) -> Vec<PathBuf> {
    let Some(Checkout { top, main, .. }) = checkout else {
        let own = start.ancestors().take_while(|folder| *folder == start || !is_shared(folder));
        return own.map(Path::to_owned).collect();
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

/// The folder that the settings name, or else a `memory/` with an index. One without may be code.
fn find_notes(listing: &Listing, config: &mut Config) -> Option<PathBuf> {
    let Some(setting) = &config.memory else {
        return listing.named(pack::NOTES).filter(|folder| pack::index_in(folder).exists());
    };
    let root = &listing.site.root;
    let folder = paths::normalize(&root.join(setting));
    if folder.starts_with(root) && folder != *root {
        return Some(folder);
    }

    config.problems.push(Problem::unreadable(
        PROJECT_FILE,
        format!("`memory = {setting:?}` is ignored: it is not a folder inside the project"),
        "name outside folders under `sources` in your own config.toml",
    ));
    None
}

/// Whether anybody may put files in `folder`, as in `/tmp`. A pack there is not the user's.
#[cfg(unix)]
fn is_shared(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    const STICKY_AND_OPEN: u32 = 0o1002;
    folder.metadata().is_ok_and(|metadata| metadata.mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
}

#[cfg(not(unix))]
fn is_shared(folder: &Path) -> bool {
    folder.parent().is_none()
}
