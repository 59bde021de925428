//! `init --local`, which leaves `git status` clean, and `init --publish`, which ends that.
//!
//! The pack is in the user's own folder. What the agent must find in the project is listed in the
//! clone's `info/exclude`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use memkit_core::{disk, limits, paths, usage};
use memkit_pack::syntax::lines::{self, Gap};
use memkit_pack::transaction::{Change, Transaction};
use memkit_pack::{Checkout, Mode, Project};
use walkdir::{DirEntry, WalkDir};

use super::instructions;
use super::options::{Hook, Options};
use crate::kit::Kit;

const END: &str = "# memkit: end";
const MARKER: &str = "# While this file is here, the project's pack is this folder.\n";

/// Returns the project as it will be.
pub(super) fn start(kit: &Kit, transaction: &mut Transaction) -> Result<Project> {
    if kit.project.tree().is_none() {
        usage!("--local is for a project; leave it out with --global");
    }
    if kit.mode() == &Mode::Local {
        return Ok(kit.project.clone());
    }
    ensure!(
        !kit.project.is_certain(),
        "{} has a shared pack, which a local one would hide; run plain `memkit init`, and give \
        --private to what is yours alone",
        kit.project.root.display()
    );
    let project = kit.project.as_local();
    transaction.write(&project.pack_or_default().settings_file(), MARKER.to_owned())?;
    Ok(project)
}

pub(super) fn check(options: &Options) -> Result<()> {
    if options.hook == Hook::Shared || options.memory.is_some() {
        usage!(
            "--shared and --memory write to the project, and this pack is local; add --publish to \
            share it"
        );
    }
    Ok(())
}

/// Has git overlook all that `transaction` changes in the project. It fails if git tracks any.
pub(super) fn hide_from_git(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let Some(checkout) = &kit.project.checkout else { return Ok(()) };
    let own = kit.project.pack_or_default().home();
    let changed = transaction.changed().filter(|file| !file.starts_with(own));
    // One may be a link to a file that is tracked.
    let files: Vec<PathBuf> = changed.filter_map(paths::real).collect();
    let names: Vec<String> = files
        .iter()
        .filter_map(|file| Some(paths::slashed(file.strip_prefix(&checkout.top).ok()?)))
        .collect();
    if names.is_empty() {
        return Ok(());
    }

    let arguments = ["ls-files", "--"].into_iter().chain(names.iter().map(String::as_str));
    if let Some(tracked) = checkout.ask(&Vec::from_iter(arguments)).first() {
        bail!(
            "git tracks {tracked}, which a local set-up would change, so nothing was written; take \
            it out of git with `git rm --cached`, or use `memkit --global init` for the hook"
        );
    }
    let text = read_exclude(checkout, transaction)?;
    let span = our_block(kit, checkout, &text);
    let earlier =
        text[span.clone().unwrap_or_default()].lines().filter(|line| line.starts_with('/'));
    let rules: BTreeSet<String> =
        earlier.map(str::to_owned).chain(names.iter().map(|name| exclude_rule(name))).collect();
    let block =
        format!("{}\n{}\n{END}\n", heading(kit, checkout), Vec::from_iter(rules).join("\n"));
    let written = match span {
        Some(span) => lines::replace(&text, span, &block),
        None => lines::insert(&text, text.len(), &block, Gap::None),
    };
    transaction.write(&checkout.exclude(), written)
}

/// Takes out what [`hide_from_git`] wrote.
pub(super) fn show_to_git(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let Some(checkout) = kit.project.checkout.as_ref().filter(|_| kit.mode() == &Mode::Local)
    else {
        return Ok(());
    };
    let text = read_exclude(checkout, transaction)?;
    match our_block(kit, checkout, &text) {
        Some(span) => transaction.write(&checkout.exclude(), lines::remove(&text, [span])),
        None => Ok(()),
    }
}

fn read_exclude(checkout: &Checkout, transaction: &mut Transaction) -> Result<String> {
    let file = checkout.exclude();
    transaction.reach_also(file.parent().and_then(paths::real).into_iter().collect());
    transaction.text(&file)
}

/// A repository may have several projects.
fn heading(kit: &Kit, checkout: &Checkout) -> String {
    let root = &kit.project.root;
    let inside = paths::shown(checkout.top_of(root).unwrap_or(root), root);
    format!("# memkit init --local, in /{inside}")
}

/// From our heading to the line that ends its rules.
fn our_block(kit: &Kit, checkout: &Checkout, text: &str) -> Option<Range<usize>> {
    let heading = heading(kit, checkout);
    let all = lines::scan(text);
    let mut from_heading = all.iter().skip_while(|line| line.text != heading);
    let first = from_heading.next()?;
    Some(first.start..from_heading.find(|line| line.text == END)?.end)
}

fn exclude_rule(name: &str) -> String {
    let mut rule = String::from("/");
    for sign in name.chars() {
        if "\\*?[".contains(sign) {
            rule.push('\\');
        }
        rule.push(sign);
    }
    rule
}

/// Moves the local pack into the project, and returns the project as it will be.
pub(super) fn publish(
    kit: &Kit,
    transaction: &mut Transaction,
    options: &Options,
) -> Result<Project> {
    ensure!(
        kit.mode() == &Mode::Local,
        "{} has no local pack to publish; plain `memkit init` starts a shared one",
        kit.project.root.display()
    );
    let (local, root) = (kit.project.pack_or_default(), &kit.project.root);
    let notes = local.slot_for_notes().path().to_owned();
    let new_notes =
        root.join(options.memory.as_deref().unwrap_or(notes.strip_prefix(local.home())?));
    ensure!(
        !notes.exists() || new_notes.read_dir().map_or(true, |mut inside| inside.next().is_none()),
        "{} is in use, so nothing was published; choose a folder for the notes with --memory DIR",
        kit.shown(&new_notes)
    );

    let found = WalkDir::new(local.home()).contents_first(true).sort_by_file_name();
    for file in found.into_iter().flatten().map(DirEntry::into_path) {
        let target = match file.strip_prefix(&notes) {
            Ok(inside) => new_notes.join(inside),
            Err(_) => root.join(file.strip_prefix(local.home())?),
        };
        if file.is_dir() {
            transaction.remove_if_empty(file);
        } else {
            move_file(kit, transaction, &file, &target)?;
        }
    }
    instructions::remove(kit, transaction)?;
    show_to_git(kit, transaction)?;
    Ok(kit.project.as_published())
}

fn move_file(kit: &Kit, transaction: &mut Transaction, file: &Path, target: &Path) -> Result<()> {
    if !file.extension().is_some_and(|ending| ending == "md" || ending == "toml") {
        (kit.warn)(&format!("{} is no Markdown file, and stays where it is", file.display()));
        return Ok(());
    }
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
    transaction.remove(file)
}

/// The files that git will see once the `changes` of a publishing are written.
pub fn seen_by_git(kit: &Kit, changes: &[Change]) -> Vec<String> {
    let root = &kit.project.root;
    let written = changes.iter().filter(|change| change.after.is_some());
    let mut names: BTreeSet<String> = written.map(|change| change.name.clone()).collect();
    if let Some(checkout) = &kit.project.checkout {
        let text = disk::decode(
            &disk::read_bytes(&checkout.exclude(), limits::NOTE_BYTES).unwrap_or_default(),
        );
        let hidden = text[our_block(kit, checkout, &text).unwrap_or_default()].lines();
        let hidden = hidden.filter_map(|rule| Some(rule.strip_prefix('/')?.replace('\\', "")));
        names.extend(hidden.map(|name| kit.shown(&checkout.top.join(name))));
    }
    let personal = kit.wiring().personal_settings;
    let is_gone =
        |name: &String| changes.iter().any(|one| one.name == *name && one.after.is_none());
    let is_seen = |name: &String| {
        let file = root.join(name);
        file.starts_with(root)
            && !file.starts_with(root.join(".git"))
            && file != personal
            && !is_gone(name)
    };
    names.into_iter().filter(is_seen).collect()
}
