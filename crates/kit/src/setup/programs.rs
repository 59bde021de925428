//! Whether the programs are in a place where the agent will find them, and go on finding them.

use std::path::Path;

use crate::kit::Kit;

/// What the user should know about that. `hook` is the `memkit-recall` beside this program.
pub fn path_warnings(kit: &Kit, hook: &Path) -> Vec<String> {
    let folder = hook.parent().unwrap_or(hook);
    let shown = folder.display();
    let mut warnings = Vec::new();
    if which::which("memkit").is_err() {
        let agent = kit.agent.name();
        warnings.push(format!(
            "`memkit` is not on the PATH, so {agent} can't run it; add {shown} to the PATH."
        ));
    }
    if is_build_folder(folder) {
        warnings.push(format!(
            "{shown} is a build folder, which `cargo clean` empties; install with `cargo install \
            --locked --path .`, then run `memkit init` again."
        ));
    }
    warnings
}

/// Cargo marks its target folder, whatever that is called, with a `CACHEDIR.TAG`.
fn is_build_folder(folder: &Path) -> bool {
    folder.ends_with("target/debug")
        || folder.ends_with("target/release")
        || folder.ancestors().take(3).any(|above| above.join("CACHEDIR.TAG").exists())
}
