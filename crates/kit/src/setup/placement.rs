//! Where an agent's set-up goes, and so who else gets it.

use memkit_pack::Level;

use crate::kit::Kit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Placement {
    /// In the user's home, for every project.
    Home,
    /// In the project, and hidden from git.
    Hidden,
    /// In the project, where the agent's only settings file is committed.
    Committed,
    /// In the project, where the agent has personal settings beside the committed ones.
    Split,
}

impl Placement {
    /// For the agent of `kit`.
    pub(crate) fn of(kit: &Kit) -> Self {
        let wiring = kit.wiring();
        match kit.project.level() {
            Level::Global => Self::Home,
            Level::Project if !kit.project.pack_or_default().is_seen_by_git() => Self::Hidden,
            Level::Project if wiring.personal_settings == wiring.shared_settings => Self::Committed,
            Level::Project => Self::Split,
        }
    }
}
