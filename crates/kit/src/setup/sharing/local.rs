//! `init --local`, which keeps the pack in the user's own folder and leaves `git status` clean, and
//! `init --publish`, which makes such a pack a shared one.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use memkit_core::{Hint, fail, paths, usage};
use memkit_pack::transaction::{Change, Transaction};
use memkit_pack::{Level, Mode, Project};
use walkdir::{DirEntry, WalkDir};

use super::exclude;
use crate::kit::Kit;
use crate::setup::options::{Hook, Options};
use crate::setup::snippet::snippets;

const MARKER: &str = "# While this file is here, the project's pack is this folder.\n";

/// Makes the pack local, and returns the project as it will be after the commit.
pub(crate) fn start(kit: &Kit, transaction: &mut Transaction) -> Result<Project> {
    if kit.project.level() == Level::Global {
        usage!("--local is for a project; leave it out with --global");
    }
    if kit.project.pack_or_default().mode == Mode::Local {
        return Ok(kit.project.clone());
    }
    if kit.project.is_certain() {
        fail!(
            "{} has a shared memory, which a local one would hide; run plain {}, and give \
            --private to what is yours alone",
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
            "--shared and --memory write to the project, and this memory is local; add --publish \
            to share it"
        );
    }
    Ok(())
}

/// Moves the local pack into the project, and returns the project as it will be.
pub(crate) fn publish(
    kit: &Kit,
    transaction: &mut Transaction,
    options: &Options,
) -> Result<Project> {
    if kit.project.pack_or_default().mode != Mode::Local {
        fail!(
            "{} has no local memory to publish; plain {} starts a shared one",
            kit.project.root.display(),
            Hint::run("init")
        );
    }
    let (local, root) = (kit.project.pack_or_default(), &kit.project.root);
    let notes = local.slot_for_notes().path().to_owned();
    let new_notes =
        root.join(options.memory.as_deref().unwrap_or(notes.strip_prefix(local.home())?));
    ensure!(
        !notes.exists() || new_notes.read_dir().map_or(true, |mut inside| inside.next().is_none()),
        "{} is in use, so nothing was published; choose a folder for the notes with --memory DIR",
        kit.shown(&new_notes)
    );

    // A copy of this clone has the same local pack, and keeps it.
    let kept = kit.project.own_folder.as_ref().filter(|own| own.is_shared_with_a_copy(kit.env));
    if let Some(own) = kept {
        transaction.write(&own.published_marker(), format!("{}\n", root.display()))?;
    }

    let found = WalkDir::new(local.home()).contents_first(true).sort_by_file_name();
    for file in found.into_iter().flatten().map(DirEntry::into_path) {
        let target = match file.strip_prefix(&notes) {
            Ok(inside) => new_notes.join(inside),
            Err(_) => root.join(file.strip_prefix(local.home())?),
        };
        if file.is_dir() {
            transaction.remove_if_empty(file);
        } else if !file.extension().is_some_and(|ending| ending == "md" || ending == "toml") {
            (kit.warn)(&format!("{} is no Markdown file, and stays where it is", file.display()));
        } else {
            copy_file(kit, transaction, &file, &target)?;
            if kept.is_none() {
                transaction.remove(&file)?;
            }
        }
    }
    snippets::remove(kit, transaction, &options.agents, &[])?;
    exclude::show_to_git(kit, transaction)?;
    Ok(kit.project.as_published())
}

fn copy_file(kit: &Kit, transaction: &mut Transaction, file: &Path, target: &Path) -> Result<()> {
    let text = transaction.read(file)?.context("a file has gone meanwhile")?.replace(MARKER, "");
    if !text.trim().is_empty() {
        ensure!(
            !paths::is_present(target),
            "{} is there already, so nothing was published; move it away, and bring its text back \
            afterwards",
            kit.shown(target)
        );
        transaction.write(target, text)?;
    }
    Ok(())
}

/// The files that git will see once the `changes` of a publishing are written.
pub fn seen_by_git(kit: &Kit, changes: &[Change]) -> Vec<String> {
    let root = &kit.project.root;
    let written = changes.iter().filter(|change| change.after.is_some());
    let mut names: BTreeSet<String> = written.map(|change| change.name.clone()).collect();
    names.extend(exclude::hidden(kit).iter().map(|file| kit.shown(file)));
    let personal = kit.for_agent(memkit_agent::DEFAULT).wiring().personal_settings;
    for removed in changes.iter().filter(|change| change.after.is_none()) {
        names.remove(&removed.name);
    }
    let is_seen = |name: &String| {
        let file = root.join(name);
        file.starts_with(root) && !file.starts_with(root.join(".git")) && file != personal
    };
    names.into_iter().filter(is_seen).collect()
}
