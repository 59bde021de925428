//! Matches a file against a `paths` trigger, much as `.gitignore` would.

use std::path::{Path, PathBuf};

use memkit_core::{glob, hash};

/// A file that a tool call names, in each form that a pattern may have.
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

    /// The file's key in a session's state.
    pub fn key(&self) -> u64 {
        hash(self.real.as_os_str().as_encoded_bytes())
    }

    pub(crate) fn matches(&self, pattern: &str) -> bool {
        let mut pattern = pattern.trim().replace('\\', "/");
        if let Some(rest) = pattern.strip_prefix("~/") {
            pattern = format!("{}/{rest}", self.home);
        }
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
