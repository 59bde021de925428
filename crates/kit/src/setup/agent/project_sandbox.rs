//! Opens a sandbox that a project's personal settings govern, for this clone's folders alone.
//!
//! The user's settings, the programs and other projects' entries stay read-only. An agent whose
//! sandbox has one list for all projects is served by [`sandbox`](super::sandbox).

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_core::{Env, paths};
use memkit_pack::transaction::Transaction;
use serde_json::Value;

use super::settings::SettingsFile;
use crate::kit::Kit;

/// The clone's entries outside the repository, and its state. The own folder itself stays closed,
/// since a file there can make it an alias of another project's.
fn folders(kit: &Kit) -> Vec<PathBuf> {
    let Some(own) = &kit.project.own_folder else { return Vec::new() };
    let home = kit.project.pack_or_default().home();
    let local = home.starts_with(&own.path).then(|| home.to_owned());
    let state = memkit_store::clone_state_folder(kit.env, kit.project);
    own.entry_folders().into_iter().chain(local).chain([state]).collect()
}

/// Lists the clone's folders, whether the sandbox is on or not: the user may turn it on later.
pub(crate) fn open_up(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let wiring = kit.wiring();
    let Some(sandbox) = wiring.project_sandbox else { return Ok(()) };
    // Settings that git tracks must not have this machine's paths.
    if kit.project.checkout.as_ref().is_some_and(|git| git.tracks(&wiring.personal_settings)) {
        return Ok(());
    }
    let mut file = SettingsFile::open(kit, transaction, &wiring.personal_settings)?;
    for folder in folders(kit) {
        let (listed, folder) = (file.list(sandbox.writable)?, Value::from(paths::slashed(&folder)));
        if !listed.contains(&folder) {
            listed.push(folder);
        }
    }
    file.save(transaction)
}

/// What `init` tells the user, if the settings open the sandbox for this clone.
pub fn notice(kit: &Kit) -> Option<String> {
    let wiring = kit.wiring();
    let key = wiring.project_sandbox?.writable.last()?;
    let settings = kit.project.site().text_or_empty(&wiring.personal_settings);
    settings.contains(&paths::slashed(folders(kit).first()?)).then(|| {
        let file = kit.shown(&wiring.personal_settings);
        format!("`{key}` in {file} lets its sandbox write this clone's private notes and history.")
    })
}

/// Follows a change of the clone's own folder, where the sandbox is open for the `former` one.
pub(crate) fn follow(kit: &Kit, transaction: &mut Transaction, former: &Path) -> Result<()> {
    let wiring = kit.wiring();
    let settings = transaction.text(&wiring.personal_settings).unwrap_or_default();
    if settings.contains(&paths::slashed(former)) { open_up(kit, transaction) } else { Ok(()) }
}

/// Takes the folders of any clone out of `file`, except those that the user had in `old` already.
pub(super) fn close(kit: &Kit, file: &mut SettingsFile, old: &SettingsFile) {
    let Some(sandbox) = kit.wiring().project_sandbox else { return };
    let is_ours = |item: &Value| {
        item.as_str().is_some_and(|folder| is_of_a_clone(kit.env, Path::new(folder)))
            && !old.items_at(sandbox.writable).contains(item)
    };
    if kit.project.own_folder.is_some() {
        file.shrink(sandbox.writable, |listed| listed.retain(|item| !is_ours(item)));
    }
}

fn is_of_a_clone(env: &Env, folder: &Path) -> bool {
    let base = folder.parent().and_then(Path::parent);
    base.and_then(paths::real) == paths::real(&env.data)
        || memkit_store::is_clone_state_folder(env, folder)
}

/// A folder of the clone's that is read-only, if the sandbox is on. Of the `settings`, the first
/// that has the switch decides, and all their lists count.
pub(crate) fn closed_folder(kit: &Kit, settings: &[SettingsFile]) -> Option<PathBuf> {
    let sandbox = kit.wiring().project_sandbox?;
    if settings.iter().find_map(|file| file.value_at(sandbox.switch)?.as_bool()) != Some(true) {
        return None;
    }
    let listed = settings.iter().flat_map(|file| file.items_at(sandbox.writable));
    let open: Vec<PathBuf> =
        listed.filter_map(Value::as_str).map(|folder| kit.env.expand(folder)).collect();
    folders(kit).into_iter().find(|folder| !open.iter().any(|above| folder.starts_with(above)))
}
