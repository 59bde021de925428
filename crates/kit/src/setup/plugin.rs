//! Whether the user has our plugin, which brings the hook and the skills itself.

use std::path::{Path, PathBuf};

use memkit_agent::wiring::Wiring;
use memkit_core::{disk, limits};
use serde_json::Value;

use super::settings::SettingsFile;
use crate::kit::Kit;

pub const NOT_SEEN: &str = "The hook is left to the plugin, which no settings enable; install the \
    plugin, or run `memkit init` without --plugin.";
/// The plugin's programs are at most this far below its folder: `programs/PLATFORM/NAME`.
const DEPTH: usize = 3;

/// Whether settings enable it for the agent of `kit`, or `program`, which is running, is its own.
pub fn is_in_use(kit: &Kit, program: &Path) -> bool {
    let wiring = kit.wiring();
    let setting = |path: &PathBuf| {
        let text = disk::read(path, "", limits::NOTE_BYTES).ok()?;
        setting_in(&wiring, &SettingsFile::parse(&wiring, path, "", &text).ok()?)
    };
    let nearest_first = [&wiring.personal_settings, &wiring.shared_settings, &wiring.user_settings];
    holds(kit, program) || nearest_first.into_iter().find_map(setting) == Some(true)
}

/// Whether `program` came in the plugin of the agent of `kit`.
pub(super) fn holds(kit: &Kit, program: &Path) -> bool {
    let mut above = program.ancestors().skip(1).take(DEPTH);
    kit.wiring().plugin.is_some_and(|one| above.any(|folder| folder.join(one.manifest).is_file()))
}

/// Whether `file` turns it on or off, if it does either.
fn setting_in(wiring: &Wiring, file: &SettingsFile) -> Option<bool> {
    let plugins = file.get(wiring.plugin?.key)?.as_object()?;
    let ours = plugins.iter().filter(|(name, _)| name.starts_with("memkit@"));
    ours.map(|(_, is_on)| *is_on == Value::Bool(true)).max()
}
