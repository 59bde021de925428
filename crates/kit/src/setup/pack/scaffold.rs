//! Creates the files that a pack lacks. No file that is there is ever overwritten.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use memkit_core::config::{Key, PROJECT_FILE};
use memkit_core::{paths, usage};
use memkit_pack::syntax::lines::{self, Gap};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Archive, Layout, Level, Mode, Pack, Part, file_names, layout};
use serde_json::json;

use super::answers::Answers;
use super::notes_folder;
use crate::kit::Kit;
use crate::ops::config;
use crate::setup::options::Options;
use crate::templates;

const TEMPLATE: &str = "_template.md";
const MERGE_COMMENT: &str = "# memkit: what two clones add merges without a conflict";

/// Creates the missing files, and returns the pack as it will be after the commit.
pub(crate) fn pack(kit: &Kit, transaction: &mut Transaction, options: &Options) -> Result<Pack> {
    let mut pack = kit.project.pack_or_default().clone();
    pack.layout = choose_layout(kit, options)?;
    let wants_notes =
        pack.layout.keeps_notes() || options.memory.is_some() || options.adopt_built_in_memory;
    if wants_notes {
        pack.notes = Some(notes_folder::choose(kit, transaction, options.memory.as_deref())?);
    }

    for (key, name) in &options.file_names {
        rename(kit, transaction, &mut pack, *key, name)?;
    }

    // The global pack has only notes, until something else is written to it.
    let is_project = kit.project.level() == Level::Project;
    if is_project && pack.layout.has_seed() {
        create_seed_files(kit, transaction, &mut pack, options.answers.as_ref())?;
    } else if let Some(items) = pack.item_folder() {
        // The template keeps git from taking the folder for one that has moved to the archive.
        create(transaction, &items.join(TEMPLATE), kit.template(templates::ITEM)?)?;
    } else if is_project {
        for file in pack.layout.files.iter().filter(|file| file.is_read_at_start) {
            let text = kit.template(&templates::of_layout(&pack.layout, &file.name))?;
            create(transaction, &pack.path_of(file), text)?;
        }
    }
    if wants_notes {
        create_notes(kit, transaction, &pack)?;
    }
    if is_project && pack.mode == Mode::Plain {
        let attributes = kit.project.root.join(".gitattributes");
        ensure_lines(transaction, &attributes, Some(MERGE_COMMENT), &merge_rules(&pack))?;
    }
    Ok(pack)
}

/// Uses the file `name` for the part that `key` stands for, and removes the old file if blank.
fn rename(
    kit: &Kit,
    transaction: &mut Transaction,
    pack: &mut Pack,
    key: Key,
    name: &str,
) -> Result<()> {
    let before = pack.clone();
    ensure!(
        kit.project.level() == Level::Project,
        "--{key} is for a project; leave it out with --global"
    );
    ensure!(!pack.avoids_conflicts(), "a team's memory writes to no such file; leave out --{key}");
    file_names::choose(kit.env, &kit.project.ignore_files(kit.env), pack, key, name)
        .map_err(|cause| anyhow!("--{key} {name} can't be used: {cause}"))?;
    config::set(transaction, &kit.project.root.join(PROJECT_FILE), key, Some(name))?;

    for (old, new) in before.layout.files.iter().zip(&pack.layout.files) {
        let path = before.path_of(old);
        let Some(text) = transaction.read(&path)? else { continue };
        if path == pack.path_of(new) {
            continue;
        }
        // A template may have the day on which it was written.
        let undated = |text: &str| text.replace(char::is_numeric, "");
        let blank = kit.template(&templates::of_layout(&pack.layout, &old.name))?;
        if undated(&text) == undated(&blank) {
            transaction.remove(&path)?;
        } else {
            let old = kit.shown(&path);
            (kit.warn)(&format!("{old} is no longer read; move what still holds to {name}"));
        }
    }
    Ok(())
}

fn choose_layout(kit: &Kit, options: &Options) -> Result<Layout> {
    let present = kit.project.pack_or_default();
    let wanted = match (&options.layout, &options.answers) {
        (Some(layout), _) => layout.clone(),
        (None, Some(answers)) => layout::seed_named(&answers.short_name),
        (None, None) => present.layout.clone(),
    };

    let is_other = wanted.name != present.layout.name;
    ensure!(
        !is_other || !is_in_use(present),
        "{} has a memory in the {} layout, which {} would hide; leave out --layout, or move its \
        files away first",
        kit.project.root.display(),
        present.layout.name,
        wanted.name
    );
    if kit.project.level() == Level::Global
        && (is_other || options.memory.is_some() || options.adopt_built_in_memory)
    {
        usage!(
            "--layout, --memory and --adopt-auto-memory are for a project; leave them out with \
            --global"
        );
    }
    if present.mode.is_team() && !wanted.suits_teams() {
        bail!("{}", why_not_for_teams(&wanted));
    }
    if options.answers.is_some() && !wanted.has_seed() {
        usage!("--answers is for the seed layout; leave it out, or use --layout seed");
    }
    Ok(if is_other { wanted } else { present.layout.clone() })
}

pub(crate) fn why_not_for_teams(layout: &Layout) -> String {
    format!(
        "the {} layout can't be a team's: it keeps many entries in each file, and the agent loads \
        those files by name, so two branches would still write to the same ones; use the default \
        layout, or merge on your own machines",
        layout.name
    )
}

/// Whether the pack has files of its layout. Notes and a diary alone may go with another.
fn is_in_use(pack: &Pack) -> bool {
    !pack.layout.has_common_names
        || [Part::Handoff, Part::Waiting].into_iter().any(|part| pack.path(part).exists())
}

/// The answers give the files their names, and so `pack` its layout.
fn create_seed_files(
    kit: &Kit,
    transaction: &mut Transaction,
    pack: &mut Pack,
    answers: Option<&Answers>,
) -> Result<()> {
    let present = &kit.project.pack_or_default().layout;
    let Some(answers) = answers else {
        if !present.has_seed() {
            usage!(
                "the seed layout starts with an interview; run it in a terminal, or give --answers \
                FILE"
            );
        }
        return Ok(());
    };

    let made = answers.files(kit)?;
    pack.layout = layout::seed_named(&made.short_name);
    ensure!(
        !present.has_seed() || *present == pack.layout,
        "this project has a seed file under another name; leave out --answers to keep it"
    );
    let [prompt, memory] = &pack.reading_order()[..] else {
        unreachable!("a seed layout is two files")
    };
    create(transaction, memory, made.memory)?;
    create(transaction, prompt, made.prompt)
}

fn create_notes(kit: &Kit, transaction: &mut Transaction, pack: &Pack) -> Result<()> {
    let Some(notes) = &pack.notes else { return Ok(()) };
    if let Some(index) = pack.index() {
        create(transaction, &index, kit.template(templates::INDEX)?)?;
    }
    // Whoever has notes already needs no example.
    if !notes.exists() {
        let example = kit.render(templates::NOTE, json!({"team": pack.mode.is_team()}))?;
        create(transaction, &notes.join(TEMPLATE), example)?;
    }
    Ok(())
}

fn create(transaction: &mut Transaction, path: &Path, text: String) -> Result<()> {
    let is_there = paths::is_present(path) || transaction.read(path)?.is_some();
    if is_there { Ok(()) } else { transaction.write(path, text) }
}

/// The lines of `.gitattributes` by which the files that only grow merge by keeping both sides.
fn merge_rules(pack: &Pack) -> Vec<String> {
    let growing =
        pack.layout.files.iter().filter(|file| file.grows()).map(|file| pack.path_of(file));
    let all = growing.chain(pack.index()).chain([pack.archive().join(Archive::PATTERN)]);
    all.map(|file| format!("/{} merge=union", pack.site().shown(&file).replace(' ', "[[:space:]]")))
        .collect()
}

/// Appends those of `wanted` that the file lacks, under `comment`.
pub(crate) fn ensure_lines(
    transaction: &mut Transaction,
    file: &Path,
    comment: Option<&str>,
    wanted: &[String],
) -> Result<()> {
    let content = transaction.text(file)?;
    let is_missing = |line: &&str| !content.lines().any(|own| own.trim() == *line);
    let missing: Vec<&str> = wanted.iter().map(String::as_str).filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }

    let added: Vec<&str> = comment.into_iter().filter(is_missing).chain(missing).collect();
    transaction.write(file, lines::insert(&content, content.len(), &added.join("\n"), Gap::None))
}
