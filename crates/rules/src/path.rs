//! Matches a file against a `paths` trigger, much as `.gitignore` would.

use std::path::{Path, PathBuf};

use memkit_core::{glob, hash, path_pattern};

/// A file that a tool call names, in each form that a pattern may have.
#[derive(Clone)]
pub struct FilePath {
    /// The path with its symlinks resolved.
    pub real: PathBuf,
    /// The paths from the project's root: as named, and with symlinks resolved.
    pub relative: Vec<String>,
    /// The absolute path as named, with forward slashes.
    pub absolute: String,
    /// What `~` stands for.
    pub home: String,
}

impl FilePath {
    pub fn is_in_project(&self) -> bool {
        !self.relative.is_empty()
    }

    /// The path as a message names it.
    pub(crate) fn shown(&self) -> &str {
        self.relative.first().unwrap_or(&self.absolute)
    }

    /// The file's key in a session's state.
    pub fn key(&self) -> u64 {
        hash(self.real.as_os_str().as_encoded_bytes())
    }

    /// The file at the path `inside` this folder.
    pub fn join(&self, inside: &str) -> Self {
        let joined = |path: &String| {
            if path.is_empty() { inside.to_owned() } else { format!("{path}/{inside}") }
        };
        Self {
            real: self.real.join(inside),
            relative: self.relative.iter().map(joined).collect(),
            absolute: joined(&self.absolute),
            home: self.home.clone(),
        }
    }

    /// Whether this is a folder that holds all that `pattern` names, as `src` does `src/gen/*.rs`.
    pub(crate) fn holds(&self, pattern: &str) -> bool {
        let pattern = self.spelled_out(pattern);
        let rooted = Path::new(pattern.trim_start_matches("./").trim_start_matches('/'));
        let is_elsewhere = pattern.starts_with('!') || pattern.starts_with(&self.home);
        !is_elsewhere && self.relative.iter().any(|folder| rooted.starts_with(folder))
            || Path::new(&pattern).starts_with(&self.absolute)
    }

    /// `pattern` with forward slashes, and with no `~`.
    fn spelled_out(&self, pattern: &str) -> String {
        let pattern = path_pattern(pattern).replace('\\', "/");
        pattern.strip_prefix("~/").map(|rest| format!("{}/{rest}", self.home)).unwrap_or(pattern)
    }

    pub(crate) fn matches(&self, pattern: &str) -> bool {
        let pattern = self.spelled_out(pattern);
        let pattern = pattern.trim_end_matches('/');

        // `/src`, `./src` and `src/` all start from the project's root.
        let rooted = pattern.trim_start_matches("./").trim_start_matches('/');
        if rooted.is_empty() || rooted.starts_with('!') {
            return false;
        }
        // With no slash, as in `*.lock`, it is a name at any depth.
        let is_name = !pattern.contains('/');
        let matches_inside = |path: &String| {
            covers(rooted, path) || is_name && covers(&format!("**/{pattern}"), path)
        };

        self.relative.iter().any(matches_inside)
            || Path::new(pattern).has_root() && covers(pattern, &self.absolute)
    }
}

/// Whether `pattern` matches `path`, or a folder that holds it.
fn covers(pattern: &str, path: &str) -> bool {
    let is_itself_or_inside =
        path.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let fits = |glob: &str| glob::matches(glob, path) || glob::matches(&format!("{glob}/**"), path);
    // In `app/[id]/*.tsx` the brackets are part of a folder's name, and no character class.
    is_itself_or_inside
        || fits(pattern)
        || pattern.contains('[') && fits(&pattern.replace('[', "\\["))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(file: &str, pattern: &str) -> bool {
        let absolute = format!("/home/sam/shop/{file}");
        let real = PathBuf::from(&absolute);
        FilePath { real, relative: vec![file.into()], absolute, home: "/home/sam".into() }
            .matches(pattern)
    }

    #[test]
    fn patterns_that_match() {
        for (file, pattern) in [
            ("src/billing/deep/a.py", "src/billing/**"),
            ("src/billing/a.py", "src/billing/"),
            ("src/billing/a.py", "./src/billing"),
            ("src/billing/a.py", "/src/*/a.py"),
            ("src/billing/a.py", r"src\billing"),
            ("src/a.ts", "src/*.{js,ts}"),
            ("web/yarn.lock", "*.lock"),
            ("web/gen/a.rs", "gen"),
            ("app/[id]/page.tsx", "app/[id]/page.tsx"),
            ("app/[id]/page.tsx", "app/[id]/**"),
            ("a.py", "~/shop/a.py"),
            ("gen/a.rs", "Edit(gen/**)"),
        ] {
            assert!(check(file, pattern), "{pattern} on {file}");
        }
    }

    #[test]
    fn patterns_that_do_not() {
        for (file, pattern) in [
            ("src/billings/a.py", "src/billing"),
            ("web/src/a.py", "src/a.py"),
            ("src/deep/a.py", "src/*.py"),
            ("a.py", "!b.py"),
            ("a.py", "/"),
        ] {
            assert!(!check(file, pattern), "{pattern} on {file}");
        }
    }
}
