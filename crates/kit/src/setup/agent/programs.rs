//! Whether the programs are in a place where the agent will find them, and go on finding them.
//!
//! Homebrew, Nix, nvm, npx and a plugin each put a version into a folder of its own, which the next
//! upgrade removes. The hook is then recorded by the link that they keep, or else copied.

use std::env::consts::EXE_SUFFIX;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use memkit_agent::Agent;
use memkit_core::paths;
use memkit_store::state::copies;

use super::plugin;
use crate::kit::Kit;

const COMMAND: &str = "memkit";
const PACKAGES: &str = "node_modules";

pub struct Programs {
    /// The `memkit-recall` beside the running program.
    pub own_hook: PathBuf,
    /// A path to the hook that outlives an upgrade.
    pub lasting_hook: PathBuf,
}

impl Programs {
    /// `invoked` is the running program, as it was named on the command line.
    pub fn find(kit: &Kit, own_hook: PathBuf, invoked: &Path) -> Self {
        let name = &own_hook.file_name().unwrap_or_default().to_owned();
        let real = paths::real(&own_hook);
        let beside_invoked = which::which(invoked).map(|path| path.with_file_name(name));
        let on_path = which::which_all(name).into_iter().flatten();

        let mut candidates = beside_invoked.into_iter().chain(on_path).chain([own_hook.clone()]);
        let lasting = candidates.find(|path| paths::real(path) == real && is_permanent(kit, path));
        let lasting_hook = lasting.unwrap_or_else(|| copies::folder(kit.env).join(name));
        Self { own_hook, lasting_hook }
    }

    /// Copies both programs, if they have no lasting path and `agents` need one. Returns the folder
    /// of the copies.
    pub fn make_permanent(
        &self,
        kit: &Kit,
        agents: &[&'static dyn Agent],
    ) -> Result<Option<PathBuf>> {
        let folder = copies::folder(kit.env);
        let is_needed = self.lasting_hook.starts_with(&folder)
            && !self.own_hook.starts_with(&folder)
            && self.own_hook.is_file()
            && agents.iter().any(|agent| self.needs_path(kit, *agent));
        if !is_needed {
            return Ok(None);
        }
        let command = self.own_hook.with_file_name(format!("{COMMAND}{EXE_SUFFIX}"));
        for program in [&command, &self.own_hook] {
            copies::keep(kit.env, program).with_context(|| {
                format!("can't copy the programs to {}; make that writable", folder.display())
            })?;
        }
        Ok(Some(folder))
    }

    /// Whether `agent` must be told where the programs are: it finds those of its plugin itself.
    fn needs_path(&self, kit: &Kit, agent: &'static dyn Agent) -> bool {
        !plugin::ships(&kit.for_agent(agent), &self.own_hook)
    }

    /// What the user should know, for `agents` to run the programs.
    pub fn warnings(&self, kit: &Kit, agents: &[&'static dyn Agent]) -> Vec<String> {
        let folder = self.lasting_hook.parent().unwrap_or(&self.lasting_hook);
        let shown = folder.display();
        let mut warnings = Vec::new();
        if let Some(agent) = agents.iter().find(|agent| self.needs_path(kit, **agent))
            && !is_on_path(kit)
        {
            let agent = agent.name();
            warnings.push(format!(
                "`memkit` is not on the PATH, so {agent} can't run it; add {shown} to the PATH."
            ));
        }
        if is_build_folder(folder) {
            warnings.push(format!(
                "{shown} is a build folder, which `cargo clean` empties; install with `cargo \
                install --locked --path .`, then run `memkit init` again."
            ));
        }
        warnings
    }
}

/// Whether `memkit` is on the `PATH` for good: npx and a plugin put it there only for one run.
fn is_on_path(kit: &Kit) -> bool {
    which::which_all(COMMAND).into_iter().flatten().any(|program| !is_in_package(kit, &program))
}

fn is_permanent(kit: &Kit, program: &Path) -> bool {
    let own_part = program.strip_prefix(&kit.env.home).unwrap_or(program);
    // Whoever runs a build wants to try that very one, and is warned.
    let is_meant = program.starts_with(copies::folder(kit.env))
        || program.parent().is_some_and(is_build_folder);
    let is_transient = is_in_package(kit, program) || has_version(&own_part.to_string_lossy());
    let has_parent_dir = program.components().any(|part| part == Component::ParentDir);
    !has_parent_dir && (is_meant || !is_transient)
}

/// Whether `program` is in a plugin, in npx's cache or among a project's packages.
fn is_in_package(kit: &Kit, program: &Path) -> bool {
    let packages = program.ancestors().filter(|folder| folder.ends_with(PACKAGES)).last();
    let is_global = |above: &Path| above.ends_with("lib") || above.ends_with("npm");
    packages.and_then(Path::parent).is_some_and(|above| !is_global(above))
        || memkit_agent::ALL.iter().any(|agent| plugin::ships(&kit.for_agent(*agent), program))
}

/// Whether `path` has a version number, such as `0.2` in `Cellar/memkit/0.2.0/bin`.
fn has_version(path: &str) -> bool {
    path.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b'.', b'0'..=b'9']))
}

/// Cargo marks its target folder, whatever that is called, with a `CACHEDIR.TAG`.
fn is_build_folder(folder: &Path) -> bool {
    folder.ends_with("target/debug")
        || folder.ends_with("target/release")
        || folder.ancestors().take(3).any(|above| above.join("CACHEDIR.TAG").exists())
}
