//! The user's `config.toml` and a project's `.memkit.toml`. A bad value is reported and ignored.
//! If it is one that says where memory goes, or the file doesn't parse, the settings are
//! [`Broken`].

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::env::Env;
use crate::problem::Problem;
use crate::{disk, limits, paths, text};

pub const PROJECT_FILE: &str = ".memkit.toml";
pub const USER_FILE: &str = "config.toml";

/// `docs/configuration.md` explains each key.
#[derive(Clone, Debug)]
pub struct Config {
    /// The notes folder, from the project's root.
    pub memory: Option<String>,
    pub profile: Option<String>,
    pub max_entries: usize,
    pub max_chars: usize,
    pub strictness: f32,
    /// The tokens past which the index is no longer loaded whole at every start.
    pub index_tokens: usize,
    /// The files and folders under `sources` in the user's config.
    pub sources: Vec<PathBuf>,
    /// The project's `sources`, as written. `None` if it has no such key.
    pub project_sources: Option<Vec<String>>,
    /// The names that the project gives to files of its layout, by their keys.
    pub file_names: Vec<(Key, String)>,
    /// Whether the pack keeps a file for each shared entry, so that pull requests merge.
    pub team: bool,
    /// The folders in which the hook does nothing.
    pub off: Vec<PathBuf>,
    /// Folders outside a repository that its symlinks may lead to.
    pub trust: Vec<PathBuf>,
    pub notify: bool,
    pub remind: bool,
    pub auto_memory: bool,
    pub sessions: bool,
    /// The embedding model that `search` uses: a name on the hub, or a folder.
    pub meaning: Option<String>,
    /// Whether the user lets learning passes run in the background. `None` until they have said.
    pub learn: Option<bool>,
    /// The model that a learning pass asks, if not the agent's usual one.
    pub learn_model: Option<String>,
    /// The most tokens that background passes may use in a day, in all projects together.
    pub learn_tokens: usize,
    pub problems: Vec<Problem>,
    /// Those of the `problems` with which nothing may be written.
    pub broken: Vec<Broken>,
}

#[derive(Clone, Debug)]
pub struct Broken {
    pub author: Author,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Key {
    Memory,
    Profile,
    MaxEntries,
    MaxChars,
    Strictness,
    IndexTokens,
    Handoff,
    Diary,
    Waiting,
    Sources,
    Team,
    Off,
    Trust,
    Notify,
    Remind,
    AutoMemory,
    Sessions,
    Meaning,
    Learn,
    LearnModel,
    LearnTokens,
}

/// Whose config file a setting comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    User,
    /// Whoever can commit to the repository.
    Project,
}

/// What the user can do about a setting that is ignored.
type Remedy = &'static str;

impl Key {
    /// Whether ignoring a bad value could put memory where it doesn't belong.
    fn says_where_memory_goes(self) -> bool {
        matches!(
            self,
            Self::Memory
                | Self::Handoff
                | Self::Diary
                | Self::Waiting
                | Self::Team
                | Self::Off
                | Self::Sessions
        )
    }

    /// The only author who may set this key, or `None` if both may.
    fn owner(self) -> Option<Author> {
        match self {
            Self::MaxEntries
            | Self::MaxChars
            | Self::Strictness
            | Self::IndexTokens
            | Self::Sources => None,
            Self::Memory
            | Self::Profile
            | Self::Handoff
            | Self::Diary
            | Self::Waiting
            | Self::Team => Some(Author::Project),
            Self::Off
            | Self::Trust
            | Self::Notify
            | Self::Remind
            | Self::AutoMemory
            | Self::Sessions
            | Self::Meaning
            | Self::Learn
            | Self::LearnModel
            | Self::LearnTokens => Some(Author::User),
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            memory: None,
            profile: None,
            max_entries: 3,
            max_chars: 2400,
            strictness: 1.0,
            index_tokens: 1500,
            sources: Vec::new(),
            project_sources: None,
            file_names: Vec::new(),
            team: false,
            off: Vec::new(),
            trust: Vec::new(),
            notify: true,
            remind: true,
            auto_memory: true,
            sessions: true,
            meaning: None,
            learn: None,
            learn_model: None,
            learn_tokens: 150_000,
            problems: Vec::new(),
            broken: Vec::new(),
        }
    }
}

impl Config {
    /// The defaults, overlaid with the user's file if there is one.
    pub fn of_user(env: &Env) -> Self {
        let mut config = Self::default();
        let file = env.config.join(USER_FILE);
        if file.exists() {
            config.overlay(env, &file, &paths::slashed(&file), Author::User);
        }
        if config.is_broken(Author::User) {
            (config.sessions, config.auto_memory) = (false, false);
        }
        config
    }

    /// Overlays a project's file, which may not set what is the user's alone.
    pub fn overlay_project(&mut self, env: &Env, file: &Path, name: &str) {
        self.overlay(env, file, name, Author::Project);
    }

    /// Where the project's file has a problem, takes where the entries are from `last_good`, an
    /// earlier copy of it, so that the guards that were in force stay so.
    pub fn fall_back_on(&mut self, env: &Env, last_good: &Path) {
        let Some(problem) =
            self.problems.iter().find(|one| one.file.ends_with(PROJECT_FILE)).cloned()
        else {
            return;
        };
        let mut last = Self::default();
        last.overlay(env, last_good, "", Author::Project);
        if !self.is_broken(Author::Project) {
            // The key that is unknown or misplaced may be one that said where memory goes.
            let has_lost_a_key = last.team && !self.team
                || last.memory.is_some() && self.memory.is_none()
                || last.file_names.len() > self.file_names.len();
            if !has_lost_a_key {
                return;
            }
            self.problems.retain(|one| *one != problem);
            self.report_broken(Author::Project, problem);
        }
        self.team |= last.team;
        self.memory = last.memory.or(self.memory.take());
        self.project_sources = last.project_sources.or(self.project_sources.take());
        if !last.file_names.is_empty() {
            self.file_names = last.file_names;
        }
    }

    pub fn is_broken(&self, author: Author) -> bool {
        self.broken.iter().any(|broken| broken.author == author)
    }

    pub fn report_broken(&mut self, author: Author, problem: Problem) {
        let problem = problem.hiding_memory();
        self.problems.push(problem.clone());
        self.broken.push(Broken { author, problem });
    }

    /// Whether the user has turned the hook off for `folder`, or for one above it.
    pub fn is_off_in(&self, folder: &Path) -> bool {
        let mut off = self.off.iter().filter_map(|off| paths::real(off));
        off.any(|off| paths::real(folder).is_some_and(|folder| folder.starts_with(off)))
    }

    fn overlay(&mut self, env: &Env, file: &Path, name: &str, author: Author) {
        let content = match disk::read(file, name, limits::NOTE_BYTES) {
            Ok(content) => content,
            Err(problem) => return self.report_broken(author, problem),
        };
        let (table, errors) = DeTable::parse_recoverable(&content);
        let Some(error) = errors.first() else {
            return self.set_all(env, table.get_ref(), (name, &content), author);
        };

        // What can still be read keeps the guards in force. Only the first error is worth
        // reporting.
        let (problems, broken) = (self.problems.clone(), self.broken.clone());
        self.set_all(env, table.get_ref(), (name, &content), author);
        (self.problems, self.broken) = (problems, broken);
        let line = text::line_at(&content, error.span().map_or(0, |span| span.start));
        let message = format!("is not valid TOML ({})", error.message());
        self.report_broken(
            author,
            Problem::new(
                name,
                line,
                message,
                "write each setting once, as key = value, with text in quotes",
            ),
        );
    }

    /// Sets each key of `table`, which is that of the file with this name and content.
    fn set_all(&mut self, env: &Env, table: &DeTable, (name, content): (&str, &str), by: Author) {
        for (written, value) in table {
            let key = key_named(written.get_ref(), by);
            let problem = |at: usize, what: &str, remedy: Remedy| {
                let message = format!("{what}`{}` is ignored", written.get_ref());
                Problem::new(name, text::line_at(content, at), message, remedy)
            };
            let problems: Vec<Problem> = match key
                .and_then(|key| self.set(env, key, value.get_ref(), by))
            {
                Err(remedy) => vec![problem(written.span().start, "", remedy)],
                Ok(()) => {
                    let items = value.get_ref().as_array().into_iter().flatten();
                    let unquoted = items.filter(|item| item.get_ref().as_str().is_none());
                    unquoted
                        .map(|item| problem(item.span().start, "an item of ", "write it in quotes"))
                        .collect()
                }
            };
            for problem in problems {
                // A project's sources may have guards.
                let hides_sources = key == Ok(Key::Sources)
                    && by == Author::Project
                    && self.project_sources.is_none();
                if hides_sources || key.is_ok_and(Key::says_where_memory_goes) {
                    self.report_broken(by, problem);
                } else {
                    self.problems.push(problem);
                }
            }
        }
    }

    fn set(&mut self, env: &Env, key: Key, value: &DeValue, by: Author) -> Result<(), Remedy> {
        match key {
            Key::Memory => self.memory = Some(string(value)?),
            Key::Profile => self.profile = Some(string(value)?),
            Key::MaxEntries => self.max_entries = whole_number(value)?,
            Key::MaxChars => self.max_chars = whole_number(value)?,
            Key::Strictness => self.strictness = factor(value)?,
            Key::IndexTokens => self.index_tokens = whole_number(value)?,
            Key::Handoff | Key::Diary | Key::Waiting => self.file_names.push((key, string(value)?)),
            Key::Sources if by == Author::Project => self.project_sources = Some(strings(value)?),
            Key::Sources => self.sources = folders(env, value)?,
            Key::Team => self.team = boolean(value)?,
            Key::Off => self.off = folders(env, value)?,
            Key::Trust => self.trust = folders(env, value)?,
            Key::Notify => self.notify = boolean(value)?,
            Key::Remind => self.remind = boolean(value)?,
            Key::AutoMemory => self.auto_memory = boolean(value)?,
            Key::Sessions => self.sessions = boolean(value)?,
            Key::Meaning => self.meaning = Some(string(value)?),
            Key::Learn => self.learn = Some(boolean(value)?),
            Key::LearnModel => self.learn_model = Some(string(value)?),
            Key::LearnTokens => self.learn_tokens = whole_number(value)?,
        }
        Ok(())
    }
}

/// The key that `author` has written. `Max-Entries` is `max_entries`.
fn key_named(written: &str, author: Author) -> Result<Key, Remedy> {
    let Ok(key) = written.to_lowercase().replace('-', "_").parse::<Key>() else {
        return Err("it is an unknown key: check its spelling, or remove it");
    };
    match (key.owner(), author) {
        (Some(Author::User), Author::Project) => {
            Err("only the user may set it: move it to your own config.toml")
        }
        (Some(Author::Project), Author::User) => {
            Err("it belongs to one project: move it to that project's .memkit.toml")
        }
        _ => Ok(key),
    }
}

fn string(value: &DeValue) -> Result<String, Remedy> {
    value.as_str().map(str::to_owned).ok_or("give it text in quotes")
}

fn boolean(value: &DeValue) -> Result<bool, Remedy> {
    value.as_bool().ok_or("give it true or false")
}

fn whole_number(value: &DeValue) -> Result<usize, Remedy> {
    digits(value).parse().map_err(|_| "give it a whole number, 0 or more")
}

fn factor(value: &DeValue) -> Result<f32, Remedy> {
    match digits(value).parse::<f32>() {
        Ok(factor) if factor.is_finite() && factor >= 0.0 => Ok(factor),
        _ => Err("give it a number such as 1.2"),
    }
}

/// A number as it is written, or nothing for any other value.
fn digits<'a>(value: &'a DeValue) -> &'a str {
    match value {
        DeValue::Integer(number) => number.as_str(),
        DeValue::Float(number) => number.as_str(),
        _ => "",
    }
}

/// A list of strings, without its other items. A single string counts as a list of one.
fn strings(value: &DeValue) -> Result<Vec<String>, Remedy> {
    if let Some(single) = value.as_str() {
        return Ok(vec![single.to_owned()]);
    }
    let items = value.as_array().ok_or("give it a list of paths, such as [\"docs/notes\"]")?;
    Ok(items.iter().filter_map(|item| Some(item.get_ref().as_str()?.to_owned())).collect())
}

/// Relative paths start from the folder of the user's config.
fn folders(env: &Env, value: &DeValue) -> Result<Vec<PathBuf>, Remedy> {
    Ok(strings(value)?.iter().map(|written| env.config.join(env.expand(written))).collect())
}
