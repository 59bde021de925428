//! What the process is given from outside: our folders, the environment's variables and the clock.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use chrono::{Local, NaiveDate, NaiveDateTime};
use etcetera::BaseStrategy;

const PACKS: &str = "packs";

#[derive(Clone)]
pub struct Env {
    pub home: PathBuf,
    /// Holds `config.toml`, the global pack and the user's profiles.
    pub config: PathBuf,
    pub cache: PathBuf,
    pub state: PathBuf,
    /// Holds the private entries and the local packs, of which there is no other copy.
    pub data: PathBuf,
    /// Local time.
    pub now: NaiveDateTime,
    pub profiles: &'static [BuiltInProfile],
    /// The names of the agents' instruction files and folders, in lower case.
    pub agent_file_names: &'static [&'static str],
    variables: BTreeMap<OsString, OsString>,
}

/// A profile that is embedded in the programs.
#[derive(Clone, Copy, Debug)]
pub struct BuiltInProfile {
    pub name: &'static str,
    pub yaml: &'static str,
}

impl Env {
    pub fn from_process(
        profiles: &'static [BuiltInProfile],
        agent_file_names: &'static [&'static str],
    ) -> Result<Self> {
        let base = etcetera::choose_base_strategy().context("there is no home folder; set HOME")?;
        let now = match std::env::var("MEMKIT_NOW") {
            Ok(time) => time.parse().context("MEMKIT_NOW must look like 2026-03-02T14:05:00")?,
            Err(_) => Local::now().naive_local(),
        };
        let mut env = Self {
            home: base.home_dir().to_owned(),
            config: base.config_dir().join("memkit"),
            cache: base.cache_dir().join("memkit"),
            state: base.state_dir().unwrap_or_else(|| base.data_dir()).join("memkit"),
            data: base.data_dir().join("memkit").join(PACKS),
            now,
            profiles,
            agent_file_names,
            variables: std::env::vars_os().collect(),
        };

        if let Some(folder) = env.folder_in("MEMKIT_HOME") {
            env.cache = folder.join("cache");
            env.state = folder.join("state");
            env.data = folder.join(PACKS);
            env.config = folder;
        }
        Ok(env)
    }

    /// An environment with all folders under `folder` and no variables, isolated from the user's.
    pub fn isolated(folder: &Path, now: NaiveDateTime) -> Self {
        Self {
            home: folder.join("home"),
            config: folder.join("config"),
            cache: folder.join("cache"),
            state: folder.join("state"),
            data: folder.join(PACKS),
            now,
            profiles: &[],
            agent_file_names: &[],
            variables: BTreeMap::new(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    pub fn variables(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.variables.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }

    pub fn with_variable(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    /// The folder that the variable `name` gives, made absolute.
    pub fn folder_in(&self, name: &str) -> Option<PathBuf> {
        std::path::absolute(self.variable(name)?).ok()
    }

    pub fn today(&self) -> NaiveDate {
        self.now.date()
    }

    /// Reads a leading `~` as the home folder.
    pub fn expand(&self, path: &str) -> PathBuf {
        match path.strip_prefix("~/").or((path == "~").then_some("")) {
            Some(rest) => self.home.join(rest),
            None => path.into(),
        }
    }
}

/// Creates a folder, and its parents, that only the user may enter.
pub fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
