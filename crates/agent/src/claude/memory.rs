//! Where Claude Code keeps its own notes on a project, which it calls auto memory.

use std::path::{Path, PathBuf};

use memkit_core::{Env, disk, limits};
use serde_json::Value;

use super::{folders, wiring};
use crate::agent::BuiltInMemory;
use crate::wiring::InstallScope;

pub(super) struct AutoMemory;

impl BuiltInMemory for AutoMemory {
    fn usual_folders(&self, env: &Env, top: &Path) -> Vec<PathBuf> {
        if let Some(folder) = named_in(env, &wiring::wiring(env, InstallScope::User).user_settings)
        {
            return vec![folder];
        }
        folders::of_launch(env, top).into_iter().map(|folder| folder.join("memory")).collect()
    }

    fn chosen_folder(&self, env: &Env, root: &Path) -> Option<PathBuf> {
        named_in(env, &wiring::wiring(env, InstallScope::Project(root)).personal_settings)
    }
}

/// The folder that a settings file names. The client takes only an absolute one.
fn named_in(env: &Env, settings: &Path) -> Option<PathBuf> {
    let content = disk::decode(&disk::read_bytes(settings, limits::NOTE_BYTES).ok()?);
    // This runs on every event, and few settings have the key.
    if !content.contains(wiring::MEMORY_KEY) {
        return None;
    }
    let settings: Value = serde_json::from_str(&content).ok()?;
    let folder = env.expand(settings[wiring::MEMORY_KEY].as_str()?);
    folder.is_absolute().then_some(folder)
}
