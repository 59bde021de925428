//! `init --adopt-auto-memory`: copies the client's own notes into the pack, and points it there.

use memkit_core::disk;
use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use memkit_core::{limits, paths, secrets, text};
use memkit_pack::draft::Draft;
use memkit_pack::{Format, note};

use super::scaffold::Pack;
use super::settings::{AUTO_MEMORY, Settings};
use crate::{Kit, archive};

/// The originals stay where they are.
pub(super) fn adopt(kit: &Kit, draft: &mut Draft, pack: &Pack, local: &Path) -> Result<()> {
    let notes = pack.notes.as_deref().context("there is no notes folder; give --memory DIR")?;
    let mut settings = Settings::open(kit, draft, local)?;
    if !memkit_store::client::keeps_notes_in_pack(kit.agent, kit.env, kit.project) {
        if let Some(other) = settings.values.get(AUTO_MEMORY) {
            bail!(
                "{} already points {AUTO_MEMORY} at {other}; copy those notes into {} yourself, remove the key, and run this again",
                kit.project.shown(local),
                kit.project.shown(notes)
            );
        }
        for folder in memkit_store::client::usual_memory(kit.agent, kit.env, kit.project) {
            copy(kit, draft, &folder, notes)?;
        }
    }
    settings.values.insert(AUTO_MEMORY.into(), notes.to_string_lossy().into());
    settings.save(draft, local)
}

fn copy(kit: &Kit, draft: &mut Draft, from: &Path, to: &Path) -> Result<()> {
    let (mut renamed, mut index) = (HashMap::new(), String::new());
    let files = walkdir::WalkDir::new(from).sort_by_file_name().into_iter().flatten();
    for file in files.filter(|file| {
        file.file_type().is_file()
            && file.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
    }) {
        let (name, shown) = (paths::shown(from, file.path()), paths::slashed(file.path()));
        let content = disk::read(file.path(), &shown, limits::LIST_BYTES)?;
        // They are about to go into git.
        if let Some(secret) = secrets::find(&content).first() {
            bail!(
                "{shown}:{}: holds a secret ({}), so nothing was copied; remove it, then run this again",
                text::line_at(&content, secret.range.start),
                secret.kind
            );
        }
        let target = to.join(&name);
        if name == "MEMORY.md" {
            index = content;
        } else if draft.read(&target)?.as_ref() != Some(&content) {
            let target =
                archive::free_name(draft, target.parent().unwrap_or(to), note::stem(&name), false);
            renamed.insert(name, paths::shown(to, &target));
            draft.write(&target, content)?;
        }
    }
    let index_file = kit
        .project
        .index()
        .filter(|index| index.starts_with(to))
        .unwrap_or_else(|| to.join("MEMORY.md"));
    let mut ours = draft.read(&index_file)?.unwrap_or_default();
    let mut spans: Vec<_> = memkit_pack::parse(Format::Index, "MEMORY.md", &index)
        .items
        .into_iter()
        .map(|item| item.span)
        .collect();
    spans.dedup();
    for span in spans {
        let line = renamed.iter().fold(index[span].trim_end().to_owned(), |line, (old, new)| {
            line.replace(&format!("]({old})"), &format!("]({new})"))
        });
        if !ours.contains(&line) {
            ours = memkit_pack::index::append(&ours, &line);
        }
    }
    draft.write(&index_file, ours)
}
