//! The plugin's skills, for those who use `init` instead.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_agent::wiring::Wiring;
use memkit_core::paths;
use memkit_pack::syntax::front_matter;
use memkit_pack::transaction::Transaction;

use super::sealed::MARKDOWN;
use crate::kit::Kit;
use crate::setup::options::Skill;
use crate::setup::placement::Placement;
use crate::setup::sharing::exclude;

const FILE: &str = "SKILL.md";
/// The skills of earlier releases. Their copies are removed, unless the user has edited them.
const DROPPED: [Skill; 2] =
    [Skill { name: "wake-up", text: "" }, Skill { name: "search-memory", text: "" }];
/// A paragraph that starts with this is left out of our copies.
const FOR_PLUGIN_ONLY: &str = "<!-- In the plugin only -->";
/// A team that shares skills has a `!` rule for them, which only a nearer file outranks.
const IGNORE_FILE: &str = ".gitignore";
const IGNORE_ALL: &str = "# memkit init --local\n*\n";

pub(crate) fn install(kit: &Kit, transaction: &mut Transaction, skills: &[Skill]) -> Result<()> {
    let wiring = &kit.wiring();
    for skill in skills {
        let mut paragraphs: Vec<&str> = skill.text.split("\n\n").collect();
        paragraphs.retain(|paragraph| !paragraph.starts_with(FOR_PLUGIN_ONLY));
        let text = front_matter::set(&paragraphs.join("\n\n"), "name", &installed_name(skill));
        let folder = folder(wiring, skill);
        MARKDOWN.write(transaction, &folder.join(FILE), &text)?;
        if Placement::of(kit) == Placement::Hidden {
            transaction.write(&folder.join(IGNORE_FILE), IGNORE_ALL.to_owned())?;
        } else {
            show_to_git(transaction, &folder)?;
        }
    }
    remove_dropped(kit, transaction)
}

fn remove_dropped(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let wiring = &kit.wiring();
    // A local set-up changes no file that git tracks.
    let is_hidden = Placement::of(kit) == Placement::Hidden;
    let mut dropped = if is_hidden { untracked(kit, &DROPPED) } else { DROPPED.to_vec() };
    dropped.retain(|skill| {
        let text = transaction.text(&folder(wiring, skill).join(FILE));
        text.is_ok_and(|text| MARKDOWN.is_unedited(&text))
    });
    remove(transaction, wiring, &dropped)
}

/// Copies that are committed stay, for the teammates who have no plugin.
pub(crate) fn leave_to_plugin(
    kit: &Kit,
    transaction: &mut Transaction,
    skills: &[Skill],
) -> Result<()> {
    remove(transaction, &kit.wiring(), &untracked(kit, &with_dropped(skills)))
}

fn with_dropped(skills: &[Skill]) -> Vec<Skill> {
    [skills, &DROPPED].concat()
}

/// Those of `skills` that have a copy, which git doesn't track.
fn untracked(kit: &Kit, skills: &[Skill]) -> Vec<Skill> {
    let wiring = &kit.wiring();
    let mut untracked = skills.to_vec();
    untracked.retain(|skill| {
        let file = folder(wiring, skill).join(FILE);
        file.exists() && !exclude::tracks_any(kit, &[file])
    });
    untracked
}

/// Those of `skills` and of the dropped ones that none of the `others` reads from the same file, by
/// whatever links.
pub(crate) fn unshared(wiring: &Wiring, others: &[Wiring], skills: &[Skill]) -> Vec<Skill> {
    let file = |wiring: &Wiring, skill: &Skill| paths::real(&folder(wiring, skill).join(FILE));
    let is_own =
        |skill: &&Skill| others.iter().all(|other| file(other, skill) != file(wiring, skill));
    with_dropped(skills).iter().filter(is_own).copied().collect()
}

pub(crate) fn remove(
    transaction: &mut Transaction,
    wiring: &Wiring,
    skills: &[Skill],
) -> Result<()> {
    for skill in skills {
        let folder = folder(wiring, skill);
        MARKDOWN.remove(transaction, &folder.join(FILE))?;
        show_to_git(transaction, &folder)?;
        transaction.remove_if_empty(folder);
    }
    for folder in wiring.skills.ancestors().take(2) {
        transaction.remove_if_empty(folder.to_owned());
    }
    Ok(())
}

fn show_to_git(transaction: &mut Transaction, folder: &Path) -> Result<()> {
    let file = folder.join(IGNORE_FILE);
    if transaction.text(&file)? == IGNORE_ALL { transaction.remove(&file) } else { Ok(()) }
}

/// A plugin's skills get its name from the client. Ours share a folder with the user's own.
fn installed_name(skill: &Skill) -> String {
    format!("memkit-{}", skill.name)
}

fn folder(wiring: &Wiring, skill: &Skill) -> PathBuf {
    wiring.skills.join(installed_name(skill))
}
