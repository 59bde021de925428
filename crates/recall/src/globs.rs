//! Matches a file against a `paths` trigger, much as `.gitignore` would.

use std::path::{Path, PathBuf};

use fast_glob::glob_match;
use memkit_core::{Env, paths};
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
        let inside = |path: &PathBuf| {
            roots.iter().find_map(|root| path.strip_prefix(root).ok()).map(paths::slashed)
        };
        let mut relative: Vec<String> = [&named, &real].into_iter().filter_map(inside).collect();
        relative.dedup();
        Self { absolute: paths::slashed(&named), home: paths::slashed(&env.home), real, relative }
    }

    /// A pattern with no slash matches a name at any depth, and a folder matches all inside it.
    pub(crate) fn matches(&self, pattern: &str) -> bool {
        let pattern = pattern.trim().replace('\\', "/");
        let pattern = pattern
            .strip_prefix("~/")
            .map_or(pattern.clone(), |rest| format!("{}/{rest}", self.home));
        let pattern = pattern.trim_end_matches('/');
        // Compared as text too, since `app/[id]/page.tsx` is no character class.
        let covers = |pattern: &str, path: &str| {
            path.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                || pattern
                    .strip_suffix("**")
                    .is_some_and(|folder| folder.ends_with('/') && path.starts_with(folder))
                || glob_match(pattern, path)
                || glob_match(format!("{pattern}/**"), path)
        };
        let rooted = pattern.trim_start_matches("./").trim_start_matches('/');
        let in_project = |path: &String| {
            covers(rooted, path) || !pattern.contains('/') && covers(&format!("**/{pattern}"), path)
        };
        !rooted.is_empty()
            && !rooted.starts_with('!')
            && (self.relative.iter().any(in_project)
                || Path::new(pattern).has_root() && covers(pattern, &self.absolute))
    }
}
