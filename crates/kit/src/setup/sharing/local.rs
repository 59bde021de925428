//! `init --local`, which leaves `git status` clean. The pack is in the user's own folder.

use anyhow::Result;
use memkit_core::{Hint, fail, usage};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Level, Mode, Project};

use crate::kit::Kit;
use crate::setup::options::{Hook, Options};

pub(super) const MARKER: &str = "# While this file is here, the project's pack is this folder.\n";

/// Returns the project as it will be.
pub(crate) fn start(kit: &Kit, transaction: &mut Transaction) -> Result<Project> {
    if kit.project.level() == Level::Global {
        usage!("--local is for a project; leave it out with --global");
    }
    if kit.project.pack_or_default().mode == Mode::Local {
        return Ok(kit.project.clone());
    }
    if kit.project.is_certain() {
        fail!(
            "{} has a shared pack, which a local one would hide; run plain {}, and give --private \
            to what is yours alone",
            kit.project.root.display(),
            Hint::run("init")
        );
    }
    let project = kit.project.as_local();
    transaction.write(&project.pack_or_default().settings_file(), MARKER.to_owned())?;
    Ok(project)
}

pub(crate) fn check(options: &Options) -> Result<()> {
    if options.hook == Hook::Shared || options.memory.is_some() {
        usage!(
            "--shared and --memory write to the project, and this pack is local; add --publish to \
            share it"
        );
    }
    Ok(())
}
