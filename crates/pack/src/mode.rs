//! How a pack is shared, which decides where its new entries go.

#[derive(Clone, Debug, PartialEq)]
pub enum Mode {
    /// The files are in the project, and lists grow by lines.
    Plain,
    /// The files are in the project, and two branches never write to the same one: each entry has a
    /// file, there is no index, and new diary entries and handoffs are private.
    Team {
        /// The branch that is checked out, or else `HEAD`, which no branch can be called.
        branch: String,
    },
    /// The files are in the user's own folder, out of git's sight.
    Local,
}

/// Who an entry is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Audience {
    #[default]
    Shared,
    Private,
}

impl Mode {
    pub(crate) fn team_on(branch: Option<String>) -> Self {
        // The branch name becomes part of a path.
        let is_plain = |name: &String| {
            !name.contains(['\\', ':'])
                && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
        };
        Self::Team { branch: branch.filter(is_plain).unwrap_or_else(|| "HEAD".to_owned()) }
    }

    pub fn is_team(&self) -> bool {
        matches!(self, Self::Team { .. })
    }
}
