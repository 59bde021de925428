//! What a shell knows at one point of a line, and needs to turn a word into a path.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::listings::LISTED;
use super::options::is_option;

/// A longer word or folder is no path.
const MAX_PATH_BYTES: usize = 1024;
/// A variable keeps this many of the values that a loop gives it.
const MAX_VALUES: usize = 40;
const DEVICES: [&str; 4] = ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"];

/// The shell's folder, from the one that the line starts in. `None` where the line doesn't tell.
#[derive(Clone)]
pub(super) struct Folder {
    current: Option<Rc<Path>>,
    previous: Option<Rc<Path>>,
}

impl Default for Folder {
    fn default() -> Self {
        Self { current: Some(Path::new("").into()), previous: None }
    }
}

#[derive(Default)]
pub(super) struct State {
    pub folder: Folder,
    /// Whether commands run on another machine or in a container, whose files aren't ours.
    pub is_remote: bool,
    /// The values that the line itself gives to each variable.
    variables: HashMap<String, Vec<String>>,
}

impl State {
    pub(super) fn set(&mut self, variable: &str, words: &[String]) {
        let values = words.iter().flat_map(|word| self.expand(word)).take(MAX_VALUES).collect();
        self.variables.insert(variable.to_owned(), values);
    }

    /// Follows a command that changes the folder or sets a variable.
    pub(super) fn follow(&mut self, program: &str, arguments: &[String]) {
        match (program, arguments) {
            ("cd" | "pushd" | "set-location" | "push-location", _) => {
                self.enter(arguments.iter().find(|word| !is_option(word)).map_or("~", |it| it));
            }
            ("popd" | "pop-location", _) => self.enter("-"),
            ("for", [variable, _in, values @ ..]) => self.set(variable, values),
            ("read", [.., variable]) => self.set(variable, &[LISTED.to_owned()]),
            ("export" | "local", _) => self.assign(arguments),
            _ => {}
        }
    }

    /// Follows words such as `OUT=gen`.
    pub(super) fn assign(&mut self, assignments: &[String]) {
        for (variable, value) in assignments.iter().filter_map(|word| word.split_once('=')) {
            self.set(variable, &[value.to_owned()]);
        }
    }

    pub(super) fn enter(&mut self, word: &str) {
        let entered = match word {
            "-" => self.folder.previous.clone(),
            _ => self.paths(word).into_iter().next().map(Rc::from),
        };
        self.folder.previous = std::mem::replace(&mut self.folder.current, entered);
    }

    /// The paths that `word` names. None if that depends on what the line doesn't show.
    pub(super) fn paths(&self, word: &str) -> Vec<PathBuf> {
        if self.is_remote {
            return Vec::new();
        }
        let path = |word: String| {
            // `host:folder`, unlike `C:/folder`.
            let is_on_host = word.find(':').is_some_and(|at| at > 1 && !word[..at].contains('/'));
            if word.is_empty() || is_on_host || DEVICES.contains(&word.as_str()) {
                return None;
            }
            if word.starts_with('~') || Path::new(&word).has_root() {
                return Some(PathBuf::from(word));
            }
            Some(self.folder.current.as_ref()?.join(word))
        };
        let paths = self.expand(word).into_iter().filter_map(path);
        paths.filter(|path| path.as_os_str().len() <= MAX_PATH_BYTES).collect()
    }

    /// `word` with each value of the variable that it starts with, if it starts with one.
    fn expand(&self, word: &str) -> Vec<String> {
        if word.len() > MAX_PATH_BYTES {
            return Vec::new();
        }
        let Some((variable, rest)) = leading_variable(word) else { return vec![word.to_owned()] };
        match (variable, self.variables.get(variable)) {
            (_, Some(values)) => values.iter().map(|value| format!("{value}{rest}")).collect(),
            ("HOME", None) => vec![format!("~{rest}")],
            ("PWD", None) => vec![format!(".{rest}")],
            (_, None) => Vec::new(),
        }
    }
}

/// The name of the variable that `word` starts with, and the rest of the word.
fn leading_variable(word: &str) -> Option<(&str, &str)> {
    if let Some(rest) = word.strip_prefix(LISTED) {
        return Some((LISTED, rest));
    }
    let word = word.strip_prefix('$')?;
    if let Some(braced) = word.strip_prefix('{') {
        return braced.split_once('}');
    }
    let is_in_name = |ch: char| ch.is_alphanumeric() || ch == '_';
    Some(word.split_at(word.find(|ch| !is_in_name(ch)).unwrap_or(word.len())))
}
