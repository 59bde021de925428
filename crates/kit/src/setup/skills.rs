//! The plugin's skills, for those who use `init` instead. One that the user has edited is theirs,
//! and is neither updated nor removed.

use std::path::PathBuf;

use anyhow::Result;
use memkit_agent::wiring::Wiring;
use memkit_core::hash;
use memkit_pack::syntax::front_matter;
use memkit_pack::transaction::Transaction;

use super::options::Skill;

const FILE: &str = "SKILL.md";
const SEAL: &str = "<!-- memkit:";

pub(super) fn install(
    transaction: &mut Transaction,
    wiring: &Wiring,
    skills: &[Skill],
) -> Result<()> {
    for skill in skills {
        let file = folder(wiring, skill).join(FILE);
        if transaction.read(&file)?.is_none_or(|content| is_unedited(&content)) {
            let text = front_matter::set(skill.text, "name", &installed_name(skill));
            transaction.write(&file, format!("{text}{}", seal(&text)))?;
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
        if is_unedited(&transaction.text(&folder.join(FILE))?) {
            transaction.remove(&folder.join(FILE))?;
        }
        transaction.remove_if_empty(folder);
    }
    transaction.remove_if_empty(wiring.skills.clone());
    Ok(())
}

/// A plugin's skills get its name from the client. Ours share a folder with the user's own.
fn installed_name(skill: &Skill) -> String {
    format!("memkit-{}", skill.name)
}

fn folder(wiring: &Wiring, skill: &Skill) -> PathBuf {
    wiring.skills.join(installed_name(skill))
}

/// A last line that shows whether the text above it is still as we wrote it.
fn seal(text: &str) -> String {
    format!("{SEAL}{:016x} -->\n", hash(text))
}

fn is_unedited(content: &str) -> bool {
    content.rfind(SEAL).is_some_and(|at| content[at..] == seal(&content[..at]))
}
