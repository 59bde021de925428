//! Where Claude Code keeps its own notes on a project.

use memkit_core::disk;
use std::path::{Path, PathBuf};

use memkit_core::{Env, limits, paths};
use memkit_pack::Project;
use serde::Deserialize;

/// The folders to search, unless the user has turned that off or pointed the client at the pack.
pub fn built_in_memory(env: &Env, project: &Project) -> Vec<PathBuf> {
    if project.config.auto_memory && !is_built_in_memory(env, project) {
        client_memory(env, project)
    } else {
        Vec::new()
    }
}

/// The folders that the client uses when nothing in the project says otherwise.
pub fn client_memory(env: &Env, project: &Project) -> Vec<PathBuf> {
    let main = project.checkout.as_ref().map_or(&project.root, |checkout| &checkout.main);
    let usual = || {
        env.client_folders(main, false).into_iter().map(|folder| folder.0.join("memory")).collect()
    };
    chosen(env, &env.claude.join("settings.json")).map_or_else(usual, |folder| vec![folder])
}

/// Whether the client has been pointed at the pack. A repository could commit its local settings,
/// so any other folder named there is never read.
pub fn is_built_in_memory(env: &Env, project: &Project) -> bool {
    let chosen = || chosen(env, &project.root.join(".claude/settings.local.json"));
    project.memory.as_deref().is_some_and(|memory| {
        chosen().is_some_and(|chosen| paths::real(&chosen) == paths::real(memory))
    })
}

fn chosen(env: &Env, settings: &Path) -> Option<PathBuf> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Settings {
        auto_memory_directory: String,
    }
    let content = disk::decode(&disk::read_bytes(settings, limits::NOTE_BYTES).ok()?);
    let settings: Settings =
        serde_json::from_str(content.contains("autoMemoryDirectory").then_some(&content)?).ok()?;
    Some(env.expand(&settings.auto_memory_directory)).filter(|folder| folder.is_absolute())
}
