//! The plugin's skills, for those who use `init` instead.

use std::path::PathBuf;

use anyhow::Result;
use memkit_core::hash;
use memkit_pack::draft::Draft;

use crate::Kit;

const SKILLS: [&str; 5] = ["wake-up", "close-session", "remember", "search-memory", "tend-memory"];

pub(super) fn folders(kit: &Kit) -> impl Iterator<Item = PathBuf> {
    SKILLS.iter().map(|skill| super::client_folder(kit).join(format!("skills/memkit-{skill}")))
}

/// A last line that shows whether the text above it is still as we wrote it.
fn seal(text: &str) -> String {
    format!("<!-- memkit:{:016x} -->\n", hash(text))
}

fn is_unedited(content: &str) -> bool {
    content.rfind("<!-- memkit:").is_some_and(|at| content[at..] == seal(&content[..at]))
}

/// A skill that the user has edited is theirs, and stays.
pub(super) fn install(kit: &Kit, draft: &mut Draft) -> Result<()> {
    for (skill, folder) in SKILLS.iter().zip(folders(kit)) {
        let (file, text) = (
            folder.join("SKILL.md"),
            (kit.files)(&format!("skills/{skill}/SKILL.md")).replacen("name: ", "name: memkit-", 1),
        );
        if draft.read(&file)?.is_none_or(|content| is_unedited(&content)) {
            draft.write(&file, format!("{text}{}", seal(&text)))?;
        }
    }
    Ok(())
}

pub(super) fn remove(kit: &Kit, draft: &mut Draft) -> Result<()> {
    for file in folders(kit).map(|folder| folder.join("SKILL.md")) {
        if draft.read(&file)?.is_some_and(|content| is_unedited(&content)) {
            draft.remove(&file)?;
        }
    }
    Ok(())
}
