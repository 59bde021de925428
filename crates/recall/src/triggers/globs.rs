//! Matches a file against a `paths` trigger, much as `.gitignore` would.

use std::path::{Path, PathBuf};

use fast_glob::glob_match;
use memkit_core::{Env, hash, paths};
use memkit_pack::Project;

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
        let named = paths::normalize(file);
        let real = paths::real(&named).unwrap_or_else(|| named.clone());

        let roots = [project.working_root(), project.root.clone()];
        let mut relative = Vec::new();
        for path in [&named, &real] {
            let inside = roots.iter().find_map(|root| path.strip_prefix(root).ok());
            relative.extend(inside.map(paths::slashed));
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
    // Compared as text too, since `app/[id]/page.tsx` and `app/[id]/**` hold no character class.
    let is_itself_or_inside =
        path.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let is_below = pattern
        .strip_suffix("**")
        .is_some_and(|folder| folder.ends_with('/') && path.starts_with(folder));

    is_itself_or_inside
        || is_below
        || glob_match(pattern, path)
        || glob_match(format!("{pattern}/**"), path)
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
