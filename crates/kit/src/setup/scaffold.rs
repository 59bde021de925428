//! Creates the files that a pack lacks. No file that is there is ever overwritten.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use memkit_core::config::PROJECT_FILE;
use memkit_core::{paths, usage};
use memkit_pack::draft::Draft;
use memkit_pack::{Layout, Part, SEVEN, lines};

use super::Options;
use crate::Kit;

/// Where people keep notes, besides `memory/`.
const USUAL_FOLDERS: [&str; 3] = [".claude/memory", "docs/memory", ".memory"];
/// What may stand among notes without making their folder source code.
const DOCUMENTS: [&str; 10] =
    ["md", "markdown", "txt", "png", "jpg", "jpeg", "gif", "svg", "pdf", "canvas"];

/// The pack as it will be once `init` has written.
pub(super) struct Pack {
    pub layout: &'static str,
    pub notes: Option<PathBuf>,
    /// The files that `CLAUDE.md` imports, the index aside.
    pub imported: Vec<String>,
}

pub(super) fn pack(kit: &Kit, draft: &mut Draft, options: &Options) -> Result<Pack> {
    let project = kit.project;
    let layout = layout(kit, options)?;
    let wants_notes = layout == "five" || options.memory.is_some() || options.adopt_auto_memory;
    let notes =
        if wants_notes { Some(notes_folder(kit, draft, options)?) } else { project.memory.clone() };
    let mut planned = project.clone();
    planned.memory.clone_from(&notes);
    let mut files: Vec<(PathBuf, String)> = Vec::new();
    match (layout, &options.answers) {
        _ if project.global => {}
        ("five", _) => files.extend(
            planned
                .reading_order()
                .into_iter()
                .zip(["WAKE-UP.md", "WAITING.md", "DIARY.md"].map(|name| kit.template(name))),
        ),
        ("seven", _) => {
            planned.layout = Layout::Seven;
            files.extend(
                SEVEN.map(|(part, name)| {
                    (planned.file(part), kit.template(&format!("seven/{name}")))
                }),
            );
        }
        (_, Some(answers)) => {
            let made = answers.files(kit)?;
            ensure!(
                !kit.is_seed() || project.layout == Layout::Seed(made[0].0.clone()),
                "this project has a seed pack under another name; leave out --answers to keep it"
            );
            planned.layout = Layout::Seed(made[0].0.clone());
            files.extend(made.map(|(name, content)| (project.root.join(name), content)));
        }
        (_, None) if kit.is_seed() => {}
        (_, None) => usage!(
            "the seed layout starts with an interview; run it in a terminal, or give --answers FILE"
        ),
    }
    if let Some(notes) = notes.as_ref().filter(|_| wants_notes) {
        files.extend(planned.index().map(|index| (index, kit.template("memory/MEMORY.md"))));
        files.extend(
            (!notes.exists())
                .then(|| (notes.join("_template.md"), kit.template("memory/_template.md"))),
        );
    }
    for (path, content) in files.into_iter().filter(|file| file.0.symlink_metadata().is_err()) {
        draft.write(&path, content)?;
    }
    if !project.global {
        // Files that only grow merge by keeping both sides.
        let growing = planned
            .layout
            .roles()
            .iter()
            .filter(|role| role.0 != Part::State)
            .map(|role| planned.file(role.0))
            .chain(planned.index());
        let patterns = growing.chain([planned.archive().join("old-*.md")]).map(|file| {
            format!("/{} merge=union", planned.shown(&file).replace(' ', "[[:space:]]"))
        });
        ensure_lines(
            draft,
            &project.root.join(".gitattributes"),
            "# memkit: what two clones add merges without a conflict",
            &patterns.collect::<Vec<_>>(),
        )?;
    }
    let imported = planned
        .reading_order()
        .iter()
        .filter(|_| layout != "five")
        .map(|file| planned.shown(file))
        .collect();
    Ok(Pack { layout, notes, imported })
}

fn layout(kit: &Kit, options: &Options) -> Result<&'static str> {
    let (project, present) = (kit.project, kit.project.layout.name());
    let wanted = ["five", "seven", "seed"]
        .into_iter()
        .find(|name| options.layout.as_deref() == Some(name))
        .unwrap_or(if options.answers.is_some() { "seed" } else { present });
    let is_used = present != "five"
        || [Part::Handoff, Part::Waiting].into_iter().any(|part| project.file(part).exists());
    if wanted != present && is_used {
        bail!(
            "{} has a pack in the {present} layout, which {wanted} would hide; leave out --layout, or move its files away first",
            project.root.display()
        );
    }
    if project.global
        && (wanted != present || options.memory.is_some() || options.adopt_auto_memory)
    {
        usage!(
            "--layout, --memory and --adopt-auto-memory are for a project; leave them out with --global"
        );
    }
    if options.answers.is_some() && wanted != "seed" {
        usage!("--answers is for the seed layout; leave it out, or use --layout seed");
    }
    Ok(wanted)
}

fn notes_folder(kit: &Kit, draft: &mut Draft, options: &Options) -> Result<PathBuf> {
    let (project, root) = (kit.project, &kit.project.root);
    let usual = || {
        USUAL_FOLDERS
            .iter()
            .map(|name| root.join(name))
            .find(|folder| folder.join("MEMORY.md").exists())
    };
    let folder = options
        .memory
        .as_ref()
        .map(|folder| paths::normalize(&root.join(folder)))
        .or(project.memory.clone())
        .or_else(usual)
        .unwrap_or_else(|| root.join("memory"));
    let name = project.shown(&folder);
    ensure!(
        folder.starts_with(root) && folder != *root,
        "--memory {name} is not a folder inside {}; choose one that is, or list it under `sources` in your config.toml",
        root.display()
    );
    ensure!(
        !name.contains(['\n', '`']),
        "--memory {name:?} can't be named in CLAUDE.md; choose a plainer name"
    );
    if Some(&folder) == project.memory.as_ref() {
        return Ok(folder);
    }
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let is_code = |entry: &walkdir::DirEntry| {
        !entry.file_type().is_dir()
            && !entry
                .path()
                .extension()
                .is_some_and(|own| DOCUMENTS.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let mut inside = walkdir::WalkDir::new(&folder)
        .into_iter()
        .filter_entry(is_visible)
        .flatten()
        .filter(|entry| entry.depth() > 0 || entry.path().is_file());
    if let Some(code) = inside.find(is_code).filter(|_| !folder.join("MEMORY.md").exists()) {
        bail!(
            "{name} holds source code ({}), so it was left alone; keep the notes elsewhere, as in `memkit init --memory docs/memory`",
            project.shown(code.path())
        );
    }
    if !project.global && (name != "memory" || project.config.memory.is_some()) {
        super::set_config(draft, &root.join(PROJECT_FILE), "memory", Some(&name))?;
    }
    Ok(folder)
}

/// Appends those of `wanted` that the file lacks, under `comment`.
pub(super) fn ensure_lines(
    draft: &mut Draft,
    file: &Path,
    comment: &str,
    wanted: &[String],
) -> Result<()> {
    let content = draft.read(file)?.unwrap_or_default();
    let lacks = |line: &&str| !line.is_empty() && !content.lines().any(|own| own.trim() == *line);
    let missing: Vec<&str> = wanted.iter().map(String::as_str).filter(lacks).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let added: Vec<&str> = [comment].into_iter().filter(lacks).chain(missing).collect();
    draft.write(file, lines::insert(&content, content.len(), &added.join("\n"), lines::Gap::None))
}
