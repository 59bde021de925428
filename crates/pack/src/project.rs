//! Finds the [`Project`]: its root, its layout, its notes folder and the repository around it.

use memkit_core::disk;
use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::config::{Config, PROJECT_FILE};
use memkit_core::paths::{self, Fence};
use memkit_core::{Env, Problem, limits};

use crate::layout::{Layout, Part, SEVEN};
use crate::seed;

#[derive(Clone, Debug)]
pub struct Project {
    /// The pack's folder, or where `init` would put one.
    pub root: PathBuf,
    /// Whether there is a pack.
    pub exists: bool,
    /// Whether this is the user's global pack.
    pub global: bool,
    pub layout: Layout,
    /// The notes folder, where there is one.
    pub memory: Option<PathBuf>,
    pub checkout: Option<Checkout>,
    pub config: Config,
    pub fence: Fence,
    /// The names in `root` that could belong to a pack.
    names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Checkout {
    /// The top of the working tree in use.
    pub top: PathBuf,
    /// The top of the main one, which differs in a worktree.
    pub main: PathBuf,
}

impl Project {
    /// Walks up from `start`, no further than the repository's top. A worktree with no pack uses
    /// the main checkout's.
    pub fn find(env: &Env, start: &Path) -> Self {
        let start = paths::real(start).unwrap_or_else(|| start.to_owned());
        let (checkout, config) = (Checkout::find(&start), Config::of_user(env));
        let mut folders: Vec<PathBuf> = Vec::new();
        match &checkout {
            Some(Checkout { top, main }) => {
                let inside: Vec<&Path> =
                    start.strip_prefix(top).unwrap_or("".as_ref()).ancestors().collect();
                let tops = [top].into_iter().chain((main != top).then_some(main));
                folders.extend(tops.flat_map(|top| {
                    inside.iter().map(|inside| top.join(inside).components().collect::<PathBuf>())
                }));
            }
            None => folders.extend(
                start
                    .ancestors()
                    .take_while(|folder| *folder == start || !is_shared(folder))
                    .map(Path::to_owned),
            ),
        }
        let at = |folder: &Path| Self::at(env, folder, checkout.clone(), config.clone(), false);
        let mut packs = folders.iter().map(|folder| at(folder)).filter(|project| project.exists);
        let Some(nearest) = packs.next() else {
            return at(checkout.as_ref().map_or(&start, |checkout| &checkout.top));
        };
        // From inside `docs/memory`, or beside a stray diary, the pack further up is the one meant.
        let is_lone =
            nearest.layout == Layout::Five && nearest.memory.is_none() && nearest.names.len() < 2;
        let holds_nearest = |outer: &Self| {
            outer.memory.as_ref().is_some_and(|memory| {
                Some(memory) == nearest.memory.as_ref() || nearest.root.starts_with(memory)
            })
        };
        packs.next().filter(|outer| is_lone || holds_nearest(outer)).unwrap_or(nearest)
    }

    /// The user's own pack, which every project searches too.
    pub fn global(env: &Env, config: Config) -> Self {
        Self::at(env, &env.config, None, config, true)
    }

    fn at(
        env: &Env,
        root: &Path,
        checkout: Option<Checkout>,
        mut config: Config,
        global: bool,
    ) -> Self {
        let is_ours = |name: &String| {
            let name = plain(name);
            name.starts_with(['0', '.', 'm', 'd', 'w'])
                && (["memory", PROJECT_FILE, "diary.md", "waiting.md", "wakeup.md"]
                    .contains(&name.as_str())
                    || name.ends_with(".md") && (name.starts_with("mem") || name.starts_with('0')))
        };
        let mut names: Vec<String> = fs::read_dir(root)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(is_ours)
            .collect();
        names.sort_unstable();
        let bound = checkout
            .iter()
            .flat_map(|checkout| [&checkout.top, &checkout.main])
            .find(|top| root.starts_with(top))
            .map_or(root, PathBuf::as_path);
        let fence = if global {
            Fence::Open
        } else {
            Fence::Around(
                config
                    .trust
                    .iter()
                    .filter_map(|folder| paths::real(folder))
                    .chain([bound.to_owned()])
                    .collect(),
            )
        };
        let configured = !global && names.iter().any(|name| name == PROJECT_FILE);
        if configured {
            match fence.resolve(&root.join(PROJECT_FILE)) {
                Ok(file) => config.overlay_project(env, &file),
                Err(cause) => config.problems.push(cause.problem(PROJECT_FILE)),
            }
        }
        let mut project = Self {
            root: root.to_owned(),
            exists: false,
            global,
            layout: Layout::Five,
            memory: None,
            checkout,
            config,
            fence,
            names,
        };
        project.memory = project.find_memory();
        project.layout = project.find_layout();
        let has_file = [Part::Handoff, Part::Diary, Part::Waiting]
            .into_iter()
            .any(|part| project.named(project.layout.file(part)).is_some());
        project.exists =
            configured || has_file || project.memory.is_some() || project.layout != Layout::Five;
        project
    }

    fn find_memory(&mut self) -> Option<PathBuf> {
        let Some(setting) = self.config.memory.clone() else {
            let folder = self.named("memory")?;
            return (self.global || index_in(&folder).exists()).then_some(folder);
        };
        let folder = paths::normalize(&self.root.join(&setting));
        if folder.starts_with(&self.root) && folder != self.root {
            return Some(folder);
        }
        let message =
            format!("`memory = {setting:?}` is ignored: it is not a folder inside the project");
        self.config.problems.push(Problem::unreadable(
            PROJECT_FILE,
            message,
            "name outside folders under `sources` in your own config.toml",
        ));
        None
    }

    fn find_layout(&self) -> Layout {
        let is_seed = |name: &&String| {
            let Some(short) = name.get(4..).filter(|_| name[..4].eq_ignore_ascii_case("mem_"))
            else {
                return false;
            };
            let content = self
                .fence
                .resolve(&self.root.join(name))
                .ok()
                .and_then(|file| disk::read_bytes(&file, limits::LIST_BYTES).ok());
            // Beside its standing prompt a damaged file still counts, so that the damage is reported.
            content.is_some_and(|bytes| seed::is_seed(&disk::decode(&bytes)))
                || self.root.join(format!("prompt_{short}")).exists()
        };
        match self.names.iter().filter(|name| name.is_char_boundary(4)).find(is_seed) {
            Some(name) => Layout::Seed(name.clone()),
            None if SEVEN.iter().any(|file| self.named(file.1).is_some()) => Layout::Seven,
            None => Layout::Five,
        }
    }

    /// The file in the root with this name, in any letter case and with `_` or nothing for `-`.
    fn named(&self, wanted: &str) -> Option<PathBuf> {
        let exact = self.names.iter().find(|name| *name == wanted);
        exact
            .or_else(|| self.names.iter().find(|name| plain(name) == plain(wanted)))
            .map(|name| self.root.join(name))
    }

    /// The file that plays `part`, or where it would go. Some people keep it with their notes.
    pub fn file(&self, part: Part) -> PathBuf {
        let name = self.layout.file(part);
        let with_notes =
            || self.memory.as_ref().map(|folder| folder.join(name)).filter(|file| file.exists());
        self.named(name).or_else(with_notes).unwrap_or_else(|| self.root.join(name))
    }

    /// The files that a session starts from, in reading order, the notes folder aside.
    pub fn reading_order(&self) -> Vec<PathBuf> {
        match &self.layout {
            Layout::Five => {
                [Part::Handoff, Part::Waiting, Part::Diary].map(|part| self.file(part)).into()
            }
            Layout::Seven => SEVEN.map(|(part, _)| self.file(part)).into(),
            Layout::Seed(name) => {
                vec![self.root.join(format!("prompt_{}", &name[4..])), self.root.join(name)]
            }
        }
    }

    pub fn seed_file(&self) -> Option<PathBuf> {
        matches!(self.layout, Layout::Seed(_)).then(|| self.file(Part::Rules))
    }

    /// Whether `file` is one of the pack's own.
    pub fn is_memory(&self, file: &Path) -> bool {
        self.memory.as_ref().is_some_and(|memory| file.starts_with(memory))
            || self.reading_order().iter().any(|own| own == file)
            || self.file(Part::Diary) == file
    }

    pub fn index(&self) -> Option<PathBuf> {
        self.memory.as_deref().map(index_in)
    }

    /// The notes folder, or where it would go. `None` if `memory/` is somebody's source code.
    pub fn notes_folder(&self) -> Option<PathBuf> {
        let folder = self.root.join("memory");
        let is_code = |entry: fs::DirEntry| {
            entry.file_name() != "archive" && !entry.file_name().to_string_lossy().starts_with('.')
        };
        let taken = folder.is_file()
            || fs::read_dir(&folder).is_ok_and(|entries| entries.flatten().any(is_code));
        self.memory.clone().or((!taken).then_some(folder))
    }

    pub fn archive(&self) -> PathBuf {
        self.notes_folder()
            .map_or_else(|| self.root.join("memory-archive"), |folder| folder.join("archive"))
    }

    /// `path` as entries and messages give it.
    pub fn shown(&self, path: &Path) -> String {
        if self.global { paths::slashed(path) } else { paths::shown(&self.root, path) }
    }

    /// The text of one of the project's files, or `None` if there is no such file.
    pub fn read(&self, path: &Path) -> Result<Option<String>, Problem> {
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let name = self.shown(path);
        let real = self.fence.resolve(path).map_err(|cause| cause.problem(&name))?;
        let bytes = disk::read_bytes(&real, limits::LIST_BYTES)
            .map_err(|error| disk::read_problem(&name, &error))?;
        Ok(Some(disk::decode_text(&bytes, &name)?.text))
    }

    /// The project's root in the working tree in use, which differs from `root` where a worktree
    /// borrows the main checkout's pack.
    pub fn working_root(&self) -> PathBuf {
        let borrowed =
            self.checkout.as_ref().filter(|checkout| !self.root.starts_with(&checkout.top));
        borrowed
            .and_then(|checkout| {
                Some(checkout.top.join(self.root.strip_prefix(&checkout.main).ok()?))
            })
            .unwrap_or_else(|| self.root.clone())
    }
}

impl Checkout {
    fn find(start: &Path) -> Option<Self> {
        let top =
            start.ancestors().find(|folder| folder.join(".git").symlink_metadata().is_ok())?;
        let main = || {
            let own = top.join(pointer(&top.join(".git"))?.strip_prefix("gitdir:")?.trim());
            // Git's own record must point back, or any folder could claim to be a worktree.
            let recorded = paths::real(&own.join(pointer(&own.join("gitdir"))?))?;
            let common = paths::real(&own.join(pointer(&own.join("commondir"))?))?;
            (recorded == top.join(".git")
                && common.ends_with(".git")
                && paths::real(&own)?.starts_with(&common))
            .then(|| common.parent().map(Path::to_owned))?
        };
        Some(Self { top: top.to_owned(), main: main().unwrap_or_else(|| top.to_owned()) })
    }

    /// The tops of all the repository's working trees.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let records =
            fs::read_dir(self.main.join(".git/worktrees")).into_iter().flatten().flatten();
        let linked = records.filter_map(|record| {
            Some(
                paths::normalize(&record.path().join(pointer(&record.path().join("gitdir"))?))
                    .parent()?
                    .to_owned(),
            )
        });
        [self.main.clone()].into_iter().chain(linked).collect()
    }
}

/// The one line of a file in which git points at another.
fn pointer(file: &Path) -> Option<String> {
    Some(disk::decode(&disk::read_bytes(file, 4096).ok()?).trim().to_owned())
}

/// The index of a notes folder in any letter case, or where it would go.
pub(crate) fn index_in(folder: &Path) -> PathBuf {
    let spellings =
        ["MEMORY.md", "memory.md", "Memory.md", "MEMORY.MD"].map(|name| folder.join(name));
    spellings.iter().find(|file| file.symlink_metadata().is_ok()).unwrap_or(&spellings[0]).clone()
}

fn plain(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '_', ' '], "")
}

/// Whether anybody may put files in `folder`, as in `/tmp`. A pack there is not the user's.
fn is_shared(folder: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(folder)
        .is_ok_and(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o1002 == 0o1002);
    #[cfg(not(unix))]
    return folder.parent().is_none();
}
