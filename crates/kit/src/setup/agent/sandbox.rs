//! Lets an agent's sandboxed shell write to our folders, for private entries and for `undo`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use memkit_agent::wiring::{ListPath, Sandbox};
use memkit_core::{Env, disk, limits, paths};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Level, Project};
use toml_edit::{Array, DocumentMut, Item, Table};

use crate::kit::Kit;

/// The folders that must be writable. The user's settings are never among them.
pub fn folders(env: &Env, project: &Project) -> Vec<PathBuf> {
    let mut folders = vec![env.data.clone(), env.state.clone()];
    if project.level() == Level::Global {
        folders.push(project.pack_or_default().slot_for_notes().path().to_owned());
    }
    folders
}

pub(crate) fn open_up(kit: &Kit, transaction: &mut Transaction, sandbox: &Sandbox) -> Result<()> {
    change(transaction, sandbox, |list| {
        for folder in folders(kit.env, kit.project).iter().map(|folder| folder.to_string_lossy()) {
            if !list.iter().any(|listed| listed.as_str() == Some(&folder)) {
                list.push(folder.as_ref());
            }
        }
    })
}

pub(crate) fn close(kit: &Kit, transaction: &mut Transaction, sandbox: &Sandbox) -> Result<()> {
    let ours = folders(kit.env, &Project::global(kit.env));
    transaction.remove_if_empty(sandbox.file.with_file_name(""));
    change(transaction, sandbox, |list| {
        list.retain(|listed| !ours.iter().any(|folder| listed.as_str() == folder.to_str()));
    })
}

/// The [`folders`] that the sandbox doesn't let us write to.
pub(crate) fn closed_folders(kit: &Kit, sandbox: &Sandbox) -> Vec<PathBuf> {
    let text = disk::read(&sandbox.file, "", limits::NOTE_BYTES).unwrap_or_default();
    let settings: DocumentMut = text.parse().unwrap_or_default();
    let list = settings.get(sandbox.list.object).and_then(|table| table.get(sandbox.list.key));
    let listed = list.and_then(Item::as_array).into_iter().flatten();
    let open: Vec<&str> = listed.filter_map(|folder| folder.as_str()).collect();
    let mut closed = folders(kit.env, kit.project);
    closed.retain(|folder| !open.iter().any(|above| folder.starts_with(kit.env.expand(above))));
    closed
}

/// Changes the list, and leaves the rest of the file as it is written.
fn change(
    transaction: &mut Transaction,
    sandbox: &Sandbox,
    change: impl FnOnce(&mut Array),
) -> Result<()> {
    let Sandbox { file, list: ListPath { object, key } } = sandbox;
    let refusal =
        |cause: &str| format!("{}: {cause}; correct it, then run this again", file.display());
    transaction.reach_also(Vec::from_iter(paths::real(file)));
    let mut settings: DocumentMut = transaction
        .text(file)?
        .parse()
        .map_err(|error: toml_edit::TomlError| anyhow!(refusal(error.message().trim())))?;

    let table = settings.entry(object).or_insert(Item::Table(Table::new())).as_table_like_mut();
    let table = table.with_context(|| refusal(&format!("`{object}` is not a table")))?;
    let list = table.entry(key).or_insert(Array::new().into()).as_array_mut();
    let list = list.with_context(|| refusal(&format!("`{object}.{key}` is not a list")))?;
    let length = list.len();
    change(list);
    if list.len() == length {
        return Ok(());
    }

    if list.is_empty() {
        table.remove(key);
    }
    if table.is_empty() {
        settings.remove(object);
    }
    match settings.to_string() {
        text if text.is_empty() => transaction.remove(file),
        text => transaction.write(file, text),
    }
}
