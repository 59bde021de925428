//! Matches a file against a `paths` trigger, much as `.gitignore` would.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use memkit_core::{Env, glob, hash, paths};
use memkit_pack::Project;

/// No system has longer paths.
const MOST_PARTS: usize = 256;
const MOST_PART_BYTES: usize = 1024;

/// `file` tidied, and without the middle if no file could have so long a path.
pub(crate) fn within_limit(file: &Path) -> PathBuf {
    let file = paths::normalize(file);
    let mut parts = file.iter().filter(|part| part.len() <= MOST_PART_BYTES);
    let last = parts.next_back();
    parts.take(MOST_PARTS - 1).chain(last).collect()
}

/// A file that a tool call names.
pub(crate) struct Target {
    pub real: PathBuf,
    /// Its paths from the project's root: as named, and where a symlink leads.
    pub relative: Vec<String>,
    absolute: String,
    home: String,
}

impl Target {
    pub(crate) fn new(env: &Env, project: &Project, file: &Path) -> Self {
        let named = within_limit(file);
        let real = paths::real(&named).unwrap_or_else(|| named.clone());

        // A worktree may lie inside the main checkout, so the deepest root comes first.
        let mut roots = vec![project.working_root(), project.root.clone()];
        roots.extend(project.all_roots().into_iter().flatten());
        roots.sort_by_key(|root| Reverse(root.as_os_str().len()));
        let mut relative = Vec::new();
        for path in [&named, &real] {
            let mut inside = roots.iter().filter_map(|root| path.strip_prefix(root).ok());
            relative.extend(inside.next().map(paths::slashed));
        }
        relative.dedup();
        Self { real, relative, absolute: paths::slashed(&named), home: paths::slashed(&env.home) }
    }

    pub(crate) fn is_in_project(&self) -> bool {
        !self.relative.is_empty()
    }

    /// What a session's state knows the file by.
    pub(crate) fn key(&self) -> u64 {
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
    let fits = |own: &str| glob::matches(own, path) || glob::matches(&format!("{own}/**"), path);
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
        Target { real, relative: vec![file.into()], absolute, home: "/home/sam".into() }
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
