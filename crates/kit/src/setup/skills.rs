//! The plugin's skills, for those who use `init` instead.

use std::path::PathBuf;

use anyhow::Result;
use memkit_agent::wiring::Wiring;
use memkit_pack::syntax::front_matter;
use memkit_pack::transaction::Transaction;

use super::options::Skill;
use super::sealed::MARKDOWN;

const FILE: &str = "SKILL.md";

pub(super) fn install(
    transaction: &mut Transaction,
    wiring: &Wiring,
    skills: &[Skill],
) -> Result<()> {
    for skill in skills {
        let text = front_matter::set(skill.text, "name", &installed_name(skill));
        MARKDOWN.write(transaction, &folder(wiring, skill).join(FILE), &text)?;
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
        transaction.remove_if_empty(folder);
    }
    for folder in wiring.skills.ancestors().take(2) {
        transaction.remove_if_empty(folder.to_owned());
    }
    Ok(())
}

/// A plugin's skills get its name from the client. Ours share a folder with the user's own.
fn installed_name(skill: &Skill) -> String {
    format!("memkit-{}", skill.name)
}

fn folder(wiring: &Wiring, skill: &Skill) -> PathBuf {
    wiring.skills.join(installed_name(skill))
}
