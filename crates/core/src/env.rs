//! What the process is given from outside: our folders, the client's folder and the clock.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use chrono::{Local, NaiveDate, NaiveDateTime};
use etcetera::BaseStrategy;

#[derive(Clone, Debug)]
pub struct Env {
    pub home: PathBuf,
    /// Holds `config.toml`, the global pack and the user's profiles.
    pub config: PathBuf,
    pub cache: PathBuf,
    pub state: PathBuf,
    /// Claude Code's own folder.
    pub claude: PathBuf,
    /// The folder that the client was launched in, where it says so.
    pub launch: Option<PathBuf>,
    /// Local time.
    pub now: NaiveDateTime,
    /// The built-in profiles, as (name, YAML).
    pub profiles: &'static [(&'static str, &'static str)],
}

impl Env {
    pub fn from_process(profiles: &'static [(&'static str, &'static str)]) -> Result<Self> {
        let folder = |name| env::var_os(name).and_then(|value| std::path::absolute(value).ok());
        let base = etcetera::choose_base_strategy().context("there is no home folder; set HOME")?;
        let (config, cache, state) = match folder("MEMKIT_HOME") {
            Some(own) => (own.clone(), own.join("cache"), own.join("state")),
            None => (
                base.config_dir().join("memkit"),
                base.cache_dir().join("memkit"),
                base.state_dir().unwrap_or_else(|| base.data_dir()).join("memkit"),
            ),
        };
        let now = match env::var("MEMKIT_NOW") {
            Ok(time) => time.parse().context("MEMKIT_NOW must look like 2026-03-02T14:05:00")?,
            Err(_) => Local::now().naive_local(),
        };
        let home = base.home_dir().to_owned();
        let claude = folder("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude"));
        Ok(Self {
            home,
            config,
            cache,
            state,
            claude,
            launch: folder("CLAUDE_PROJECT_DIR"),
            now,
            profiles,
        })
    }

    /// The same clock with every folder under `folder`, so that none of the user's is touched.
    pub fn confined_to(&self, folder: &Path) -> Self {
        let [home, config, cache, state, claude] =
            ["home", "config", "cache", "state", "claude"].map(|name| folder.join(name));
        Self { home, config, cache, state, claude, launch: None, ..*self }
    }

    pub fn today(&self) -> NaiveDate {
        self.now.date()
    }

    /// Reads a leading `~/` as the home folder.
    pub fn expand(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| path.into(), |rest| self.home.join(rest))
    }

    /// The client's folders for projects launched in `folder`, and with `below` also in what may
    /// be its sub-folders. Each comes with whether its name is exactly that of `folder`.
    pub fn client_folders(&self, folder: &Path, below: bool) -> Vec<(PathBuf, bool)> {
        // Past this length the client cuts the name and adds a hash of its own.
        const LONGEST: usize = 200;
        let plain = |unit: u16| {
            u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from)
        };
        let slug: String = folder.to_string_lossy().encode_utf16().map(plain).collect();
        let projects = self.claude.join("projects");
        if !below && slug.len() <= LONGEST {
            return vec![(projects.join(slug), true)];
        }
        let prefix = format!("{}-", &slug[..slug.len().min(LONGEST)]);
        let found = fs::read_dir(projects).into_iter().flatten().flatten().filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            (name == slug || name.starts_with(&prefix)).then(|| (entry.path(), name == slug))
        });
        found.collect()
    }
}

/// Creates a folder, and its parents, that only the user may enter.
pub fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
