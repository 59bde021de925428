//! Whether the user has our plugin, which brings the hook and the skills itself.

use std::path::{Path, PathBuf};

use memkit_agent::wiring::Wiring;
use memkit_core::{disk, limits};
use memkit_store::state::receipt::Receipt;
use serde_json::Value;

use super::hook_line::PROGRAM;
use super::settings::SettingsFile;
use crate::kit::Kit;

pub const NOT_SEEN: &str = "The hook is left to the plugin, which no settings enable; install the \
    plugin, or run `memkit init` without --plugin.";
/// The plugin's programs are at most this far below its folder: `programs/PLATFORM/NAME`.
const DEPTH: usize = 3;

/// Whether settings enable the plugin for the agent, or the running `program` came with it.
pub fn is_in_use(kit: &Kit, program: &Path) -> bool {
    let wiring = kit.wiring();
    let files = [&wiring.personal_settings, &wiring.shared_settings, &wiring.user_settings];
    ships(kit, program) || is_enabled(&wiring, &files)
}

/// Whether the plugin is sure to run the hook, so that `init` needn't install one. A teammate may
/// have enabled it in the committed settings, and the repository's copy has no programs.
pub fn has_the_hook(kit: &Kit, program: &Path) -> bool {
    let wiring = kit.wiring();
    let is_chosen = || Receipt::load(kit.env, kit.project).plugin;
    let is_users = || is_enabled(&wiring, &[&wiring.personal_settings, &wiring.user_settings]);
    ships(kit, program)
        || is_in_use(kit, program) && (is_chosen() || is_users() && which::which(PROGRAM).is_ok())
}

/// Whether `program` came in our plugin for the agent of `kit`.
pub(crate) fn ships(kit: &Kit, program: &Path) -> bool {
    let Some(plugin) = kit.wiring().plugin else { return false };
    let name_in = |folder: &Path| {
        let manifest = disk::read(&folder.join(plugin.manifest), "", limits::NOTE_BYTES).ok()?;
        Some(serde_json::from_str::<Value>(&manifest).ok()?.get("name")?.clone())
    };
    program.ancestors().skip(1).take(DEPTH).filter_map(name_in).any(|name| name == "memkit")
}

/// Whether the plugin is enabled. The first of `files` that mentions it decides.
fn is_enabled(wiring: &Wiring, files: &[&PathBuf]) -> bool {
    let setting = |path: &&PathBuf| {
        let text = disk::read(path, "", limits::NOTE_BYTES).ok()?;
        let file = SettingsFile::parse(wiring, path, "", &text).ok()?;
        let plugins = file.get(wiring.plugin?.key)?.as_object()?;
        let ours = plugins.iter().filter(|(name, _)| name.starts_with("memkit@"));
        ours.map(|(_, is_on)| *is_on == Value::Bool(true)).max()
    };
    files.iter().find_map(setting) == Some(true)
}
