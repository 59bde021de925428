//! Opens a sandbox that has one list for all projects, for private entries and for `undo`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use memkit_agent::wiring::{ListPath, Sandbox};
use memkit_core::{Env, disk, limits, paths};
use memkit_pack::transaction::{Change, Transaction};
use memkit_pack::{Level, Project};
use memkit_store::state::receipt::Receipt;
use memkit_store::state::sandboxes::{self, Part};
use toml_edit::{Array, Decor, DocumentMut, Item, RawString, Table, TomlError, Value};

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
    let ListPath { object, key } = sandbox.list;
    let mut settings = read(transaction, sandbox)?;
    let table = settings.entry(object).or_insert(Item::Table(Table::new())).as_table_like_mut();
    let table = table.with_context(|| refusal(sandbox, &format!("`{object}` is not a table")))?;
    let list = table.entry(key).or_insert(Array::new().into()).as_array_mut();
    let list =
        list.with_context(|| refusal(sandbox, &format!("`{object}.{key}` is not a list")))?;

    let length = list.len();
    for folder in folders(kit.env, kit.project).iter().map(|folder| folder.to_string_lossy()) {
        if !list.iter().any(|listed| listed.as_str() == Some(&folder)) {
            list.push(folder.as_ref());
        }
    }
    if list.len() == length {
        return Ok(());
    }
    transaction.write(&sandbox.file, settings.to_string())
}

/// Records what [`open_up`] has added in `changes`. Call it before the receipt is saved.
pub(crate) fn record_additions(kit: &Kit, changes: &[Change]) {
    let Some(sandbox) = kit.wiring().sandbox else { return };
    let mut added = match sandboxes::added(kit.env, &sandbox.file) {
        Some(added) => added,
        None if was_set_up(kit) => all_we_could_add(kit),
        None => BTreeSet::new(),
    };
    let is_its = |change: &&Change| kit.project.root.join(&change.name) == sandbox.file;
    if let Some(Change { before, after, .. }) = changes.iter().find(is_its) {
        let [before, after] = [before, after].map(|text| parts(&sandbox, text.as_deref()));
        added.extend(after.difference(&before).cloned());
    }
    sandboxes::set_added(kit.env, &sandbox.file, Some(added));
}

/// Takes out what [`open_up`] has added. A comment stays, and so does the part that it is on.
pub(crate) fn close(kit: &Kit, transaction: &mut Transaction, sandbox: &Sandbox) -> Result<()> {
    let ListPath { object, key } = sandbox.list;
    let added = sandboxes::added(kit.env, &sandbox.file).unwrap_or_else(|| all_we_could_add(kit));
    let mut settings = read(transaction, sandbox)?;
    let Some(table) = settings.get_mut(object).and_then(Item::as_table_like_mut) else {
        return Ok(());
    };
    let Some(list) = table.get_mut(key).and_then(Item::as_array_mut) else { return Ok(()) };
    let is_ours = |item: &Value| {
        item.as_str().is_some_and(|folder| added.contains(&Part::Folder(folder.into())))
    };
    if !list.iter().any(is_ours) {
        return Ok(());
    }
    remove_items(list, is_ours);

    let is_bare = list.is_empty() && !list.to_string().contains('#');
    if is_bare
        && added.contains(&Part::List)
        && table.key(key).is_some_and(|key| comments(key.leaf_decor()).is_empty())
    {
        table.remove(key);
    }
    let is_empty = table.is_empty();
    let is_bare = is_empty
        && settings[object].as_table().is_some_and(|table| comments(table.decor()).is_empty());
    if is_bare && added.contains(&Part::Table) {
        settings.remove(object);
    }

    let text = settings.to_string();
    if text.is_empty() && added.contains(&Part::File) {
        transaction.remove_if_empty(sandbox.file.with_file_name(""));
        return transaction.remove(&sandbox.file);
    }
    transaction.write(&sandbox.file, text)
}

/// Drops the record of [`record_additions`], once the sandbox is closed.
pub(crate) fn clear_record(kit: &Kit, sandbox: &Sandbox) {
    sandboxes::set_added(kit.env, &sandbox.file, None);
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

fn read(transaction: &mut Transaction, sandbox: &Sandbox) -> Result<DocumentMut> {
    transaction.reach_also(Vec::from_iter(paths::real(&sandbox.file)));
    let settings = transaction.text(&sandbox.file)?.parse();
    settings.map_err(|error: TomlError| anyhow!(refusal(sandbox, error.message().trim())))
}

fn refusal(sandbox: &Sandbox, cause: &str) -> String {
    format!("{}: {cause}; correct it, then run this again", sandbox.file.display())
}

/// Whether any project has the agent on its receipt.
fn was_set_up(kit: &Kit) -> bool {
    let mut receipts = Receipt::of_others(kit.env, kit.project);
    receipts.push(Receipt::load(kit.env, kit.project));
    receipts.iter().any(|receipt| receipt.agents.iter().any(|id| id == kit.agent.id()))
}

/// What counts as ours in settings that were changed before a record was kept.
fn all_we_could_add(kit: &Kit) -> BTreeSet<Part> {
    let folders = folders(kit.env, &Project::global(kit.env));
    let folders = folders.iter().map(|folder| Part::Folder(folder.to_string_lossy().into()));
    folders.chain([Part::File, Part::Table, Part::List]).collect()
}

/// The parts that a settings file with this `text` has.
fn parts(sandbox: &Sandbox, text: Option<&str>) -> BTreeSet<Part> {
    let Some(text) = text else { return BTreeSet::new() };
    let settings: DocumentMut = text.parse().unwrap_or_default();
    let table = settings.get(sandbox.list.object);
    let list = table.and_then(|table| table.get(sandbox.list.key)?.as_array());
    let folders = list.into_iter().flatten().filter_map(Value::as_str);

    let mut parts: BTreeSet<Part> = folders.map(|folder| Part::Folder(folder.into())).collect();
    parts.extend(
        [Some(Part::File), table.map(|_| Part::Table), list.map(|_| Part::List)]
            .into_iter()
            .flatten(),
    );
    parts
}

/// Removes the items that `is_ours` accepts, and hands their comments on to what follows them.
fn remove_items(list: &mut Array, is_ours: impl Fn(&Value) -> bool) {
    for at in (0..list.len()).rev() {
        if !list.get(at).is_some_and(&is_ours) {
            continue;
        }
        let kept = comments(list.remove(at).decor());
        if let Some(next) = list.get_mut(at) {
            let prefix = kept + raw(next.decor().prefix());
            next.decor_mut().set_prefix(prefix);
        } else {
            list.set_trailing(kept + raw(Some(list.trailing())));
        }
    }
}

/// The comments before and after a key or a value, each with its line end.
fn comments(decor: &Decor) -> String {
    let sides = [decor.prefix(), decor.suffix()].map(raw).into_iter();
    sides.filter(|side| side.contains('#')).map(|side| side.trim_end_matches([' ', '\t'])).collect()
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or("")
}
