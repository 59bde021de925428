//! The user's `config.toml` and a project's `.memkit.toml`. A bad value is reported and ignored.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::{Env, Problem, limits, paths, text};

pub const PROJECT_FILE: &str = ".memkit.toml";
pub const USER_FILE: &str = "config.toml";

const PROJECT_KEYS: [&str; 2] = ["memory", "profile"];
const USER_KEYS: [&str; 7] =
    ["sources", "trust", "notify", "remind", "auto_memory", "sessions", "meaning"];

#[derive(Clone, Debug)]
pub struct Config {
    pub memory: Option<String>,
    pub profile: Option<String>,
    pub max_entries: usize,
    pub max_chars: usize,
    pub strictness: f32,
    pub sources: Vec<PathBuf>,
    pub trust: Vec<PathBuf>,
    pub notify: bool,
    pub remind: bool,
    pub auto_memory: bool,
    pub sessions: bool,
    /// The embedding model that `search` uses: a name on the hub, or a folder.
    pub meaning: Option<String>,
    pub problems: Vec<Problem>,
}

impl Config {
    /// The defaults, overlaid with the user's file if there is one.
    pub fn of_user(env: &Env) -> Self {
        let mut config = Self {
            memory: None,
            profile: None,
            max_entries: 3,
            max_chars: 2400,
            strictness: 1.0,
            sources: Vec::new(),
            trust: Vec::new(),
            notify: true,
            remind: true,
            auto_memory: true,
            sessions: true,
            meaning: None,
            problems: Vec::new(),
        };
        let file = env.config.join(USER_FILE);
        if file.exists() {
            config.overlay(env, &file, &paths::slashed(&file), &PROJECT_KEYS);
        }
        config
    }

    /// Overlays a project's file, which may not set what is the user's alone.
    pub fn overlay_project(&mut self, env: &Env, file: &Path) {
        self.overlay(env, file, PROJECT_FILE, &USER_KEYS);
    }

    fn overlay(&mut self, env: &Env, file: &Path, name: &str, foreign: &[&str]) {
        let content = match text::read(file, name, limits::NOTE_BYTES) {
            Ok(content) => content,
            Err(problem) => return self.problems.push(problem.hiding()),
        };
        let table = match DeTable::parse(&content) {
            Ok(table) => table.into_inner(),
            Err(error) => {
                let line = text::line_at(&content, error.span().map_or(0, |span| span.start));
                let message =
                    format!("is not valid TOML ({}), so none of it is used", error.message());
                return self.problems.push(
                    Problem::new(name, line, message, "write each setting as key = value").hiding(),
                );
            }
        };
        for (key, value) in &table {
            let word = key.get_ref().to_lowercase().replace('-', "_");
            let outcome = match foreign.contains(&word.as_str()) {
                true if name == PROJECT_FILE => {
                    Err("only the user may set it: move it to your own config.toml")
                }
                true => Err("it belongs to one project: move it to that project's .memkit.toml"),
                false => self.set(env, &word, value.get_ref()),
            };
            if let Err(remedy) = outcome {
                let line = text::line_at(&content, key.span().start);
                self.problems.push(Problem::new(
                    name,
                    line,
                    format!("`{}` is ignored", key.get_ref()),
                    remedy,
                ));
            }
        }
    }

    fn set(&mut self, env: &Env, key: &str, value: &DeValue) -> Result<(), &'static str> {
        let string = || value.as_str().map(str::to_owned).ok_or("give it text in quotes");
        let switch = || value.as_bool().ok_or("give it true or false");
        let digits = value
            .as_integer()
            .map(|number| number.as_str())
            .or(value.as_float().map(|number| number.as_str()));
        let whole = || {
            digits
                .and_then(|digits| digits.parse::<usize>().ok())
                .ok_or("give it a whole number, 0 or more")
        };
        let folders = || {
            let folder = |item: &toml::Spanned<DeValue>| {
                Some(env.config.join(env.expand(item.get_ref().as_str()?)))
            };
            value
                .as_array()
                .and_then(|list| list.iter().map(folder).collect())
                .ok_or("give it a list of folders, such as [\"~/notes\"]")
        };
        match key {
            "memory" => self.memory = Some(string()?),
            "profile" => self.profile = Some(string()?),
            "meaning" => self.meaning = Some(string()?),
            "max_entries" => self.max_entries = whole()?,
            "max_chars" => self.max_chars = whole()?.min(limits::CLIENT_UNITS),
            "strictness" => {
                let factor = digits.and_then(|digits| digits.parse::<f32>().ok());
                self.strictness = factor
                    .filter(|factor| factor.is_finite() && *factor >= 0.0)
                    .ok_or("give it a number such as 1.2")?;
            }
            "sources" => self.sources = folders()?,
            "trust" => self.trust = folders()?,
            "notify" => self.notify = switch()?,
            "remind" => self.remind = switch()?,
            "auto_memory" => self.auto_memory = switch()?,
            "sessions" => self.sessions = switch()?,
            _ => return Err("it is an unknown key: check its spelling, or remove it"),
        }
        Ok(())
    }
}
