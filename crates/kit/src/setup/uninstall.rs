//! `uninstall`: takes out what `init` put in, the memory aside.

use anyhow::Result;
use memkit_agent::wiring::Wiring;
use memkit_core::paths;
use memkit_pack::Mode;
use memkit_pack::transaction::Transaction;
use memkit_store::state::receipt::Receipt;
use serde_json::Value;

use super::options::Skill;
use super::settings::SettingsFile;
use super::{instructions, local, skills};
use crate::kit::Kit;

pub fn uninstall(kit: &Kit, transaction: &mut Transaction, skills: &[Skill]) -> Result<()> {
    let wiring = kit.wiring();
    let receipt = Receipt::load(kit.env, &kit.project.root);
    let shared = Some(&wiring.shared_settings).filter(|_| kit.mode() != &Mode::Local);
    for path in [&wiring.personal_settings].into_iter().chain(shared) {
        let file = SettingsFile::open(kit, transaction, path)?;
        let before = receipt.before.get(&paths::shown(&kit.project.root, path));
        take_out(kit, transaction, &wiring, file, before)?;
    }
    transaction.describe("uninstall", "");
    instructions::remove(kit, transaction)?;
    local::show_to_git(kit, transaction)?;
    skills::remove(transaction, &wiring, skills)
}

/// Drops the receipt. Call it once `uninstall` has written.
pub fn forget(kit: &Kit) {
    Receipt::default().save(kit.env, &kit.project.root);
}

/// `before` is the receipt's record of the file as `init` found it, if it has one.
fn take_out(
    kit: &Kit,
    transaction: &mut Transaction,
    wiring: &Wiring,
    mut file: SettingsFile,
    before: Option<&Option<String>>,
) -> Result<()> {
    let old_text = before.and_then(Option::as_deref);
    let old = file.as_it_was(old_text.unwrap_or(""))?;
    // In a file that `init` never touched, rules like ours are the user's own.
    if before.is_some() || !file.our_handlers().is_empty() {
        file.remove_permissions(wiring, &old);
    }
    file.remove_hooks();
    if let Some(key) = wiring.memory_key
        && points_at_notes(kit, file.get(key))
    {
        file.set(key, old.get(key).cloned());
    }

    if !file.is_changed() {
        return Ok(());
    }
    match old_text {
        // With nothing else changed since, the file gets back its very bytes.
        Some(text) if file.says_the_same(&old) => transaction.write(&file.path, text.to_owned()),
        _ if file.is_empty() => transaction.remove(&file.path),
        _ => file.save(transaction),
    }
}

fn points_at_notes(kit: &Kit, setting: Option<&Value>) -> bool {
    let folder = setting.and_then(Value::as_str).and_then(|folder| paths::real(folder.as_ref()));
    let notes = kit.project.pack_or_default().notes.as_deref().and_then(paths::real);
    folder.is_some() && folder == notes
}
