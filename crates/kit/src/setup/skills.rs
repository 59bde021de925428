//! The plugin's skills, for those who use `init` instead.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_agent::wiring::Wiring;
use memkit_pack::Mode;
use memkit_pack::syntax::front_matter;
use memkit_pack::transaction::Transaction;

use super::options::Skill;
use super::sealed::MARKDOWN;
use crate::kit::Kit;

const FILE: &str = "SKILL.md";
/// A team that shares skills has a `!` rule for them, which only a nearer file outranks.
const IGNORE_FILE: &str = ".gitignore";
const IGNORE_ALL: &str = "# memkit init --local\n*\n";

pub(super) fn install(kit: &Kit, transaction: &mut Transaction, skills: &[Skill]) -> Result<()> {
    let wiring = &kit.wiring();
    for skill in skills {
        let text = front_matter::set(skill.text, "name", &installed_name(skill));
        MARKDOWN.write(transaction, &folder(wiring, skill).join(FILE), &text)?;
        if kit.mode() == &Mode::Local {
            transaction.write(&folder(wiring, skill).join(IGNORE_FILE), IGNORE_ALL.to_owned())?;
        } else {
            show_to_git(transaction, &folder(wiring, skill))?;
        }
    }
    Ok(())
}

pub(super) fn remove(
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
