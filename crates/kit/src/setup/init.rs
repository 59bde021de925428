//! `init`: the pack, the snippet, the hook and the skills. Running it again changes nothing.

use anyhow::{Result, ensure};
use memkit_agent::wiring::{HookCommand, Wiring};
use memkit_core::paths;
use memkit_pack::Mode;
use memkit_pack::format::index;
use memkit_pack::transaction::{Change, Transaction};
use memkit_store::client;
use memkit_store::state::receipt::Receipt;

use super::instructions::{self, IndexLoading};
use super::options::{Hook, Options, Sharing, Sources};
use super::settings::{self, SettingsFile};
use super::{local, own_memory, scaffold, skills, sources, team};
use crate::kit::Kit;

pub fn init(kit: &Kit, transaction: &mut Transaction, options: &Options) -> Result<()> {
    let project = match options.sharing {
        None => kit.project.clone(),
        Some(Sharing::Local) => local::start(kit, transaction)?,
        Some(Sharing::Publish) => local::publish(kit, transaction, options)?,
        Some(Sharing::Team) => team::convert(kit, transaction, options)?,
    };
    set_up(&Kit { project: &project, ..*kit }, transaction, options)?;
    let option = match options.sharing {
        None => "",
        Some(Sharing::Local) => " --local",
        Some(Sharing::Publish) => " --publish",
        Some(Sharing::Team) => " --team",
    };
    transaction.describe(&format!("init{option}"), "");
    Ok(())
}

fn set_up(kit: &Kit, transaction: &mut Transaction, options: &Options) -> Result<()> {
    let wiring = kit.wiring();
    if kit.mode() == &Mode::Local {
        local::check(options)?;
    }
    let pack = scaffold::pack(kit, transaction, options)?;
    if options.adopt_own_memory {
        own_memory::adopt(kit, transaction, &pack)?;
    }

    if options.sources == Sources::Found && !Receipt::load(kit.env, &kit.project.root).no_sources {
        sources::install(kit, transaction, &pack)?;
    }

    let is_adopted =
        options.adopt_own_memory || client::keeps_notes_in_pack(kit.agent, kit.env, kit.project);
    let index = pack.index().and_then(|index| transaction.text(&index).ok()).unwrap_or_default();
    let is_too_long = index::is_over(&index, kit.project.config.index_tokens);
    let index =
        if is_adopted || is_too_long { IndexLoading::Otherwise } else { IndexLoading::ByImport };
    instructions::install(kit, transaction, &pack, index)?;

    if options.hook != Hook::Omitted {
        install_hook(kit, transaction, &wiring, options)?;
        skills::install(transaction, &wiring, options.skills)?;
    }
    match kit.mode() {
        Mode::Local => local::hide_from_git(kit, transaction),
        _ if kit.project.tree().is_some() => keep_out_of_git(transaction, &wiring),
        _ => Ok(()),
    }
}

fn install_hook(
    kit: &Kit,
    transaction: &mut Transaction,
    wiring: &Wiring,
    options: &Options,
) -> Result<()> {
    let (personal, shared) = (&wiring.personal_settings, &wiring.shared_settings);
    let has_team_file = personal != shared;
    // A team that has chosen the shared hook keeps it, whoever runs `init` next.
    let team_has_it = has_team_file
        && kit.mode() != &Mode::Local
        && SettingsFile::open(kit, transaction, shared)
            .is_ok_and(|file| !file.our_handlers().is_empty());

    if options.hook == Hook::Personal && !team_has_it {
        ensure!(
            options.program.is_file(),
            "{} is missing; install memkit with both its programs, or use --no-hooks",
            options.program.display()
        );
        let mut file = SettingsFile::open(kit, transaction, personal)?;
        file.install(wiring, HookCommand::Program(&options.program))?;
        return file.save(transaction);
    }

    if has_team_file {
        let mut own = SettingsFile::open(kit, transaction, personal)?;
        own.remove_hooks();
        own.save(transaction)?;
    }
    let mut file = SettingsFile::open(kit, transaction, shared)?;
    file.install(wiring, HookCommand::Shell(settings::PORTABLE))?;
    file.save(transaction)
}

/// The personal settings hold paths of this machine.
fn keep_out_of_git(transaction: &mut Transaction, wiring: &Wiring) -> Result<()> {
    let personal = &wiring.personal_settings;
    if !matches!(transaction.read(personal), Ok(Some(_))) {
        return Ok(());
    }
    let name = paths::shown(&wiring.folder, personal);
    scaffold::ensure_lines(transaction, &wiring.folder.join(".gitignore"), None, &[name])
}

/// Keeps what `uninstall` needs to put the settings back as they were. Call it once `init` has
/// written `changes`.
pub fn remember(kit: &Kit, options: &Options, changes: &[Change]) {
    let mut receipt = Receipt::load(kit.env, &kit.project.root);
    receipt.no_hooks = options.hook == Hook::Omitted;
    receipt.no_sources |= options.sources == Sources::Skipped;
    for Change { name, before, .. } in changes {
        let had_hook = before.as_deref().is_some_and(|before| before.contains(settings::PROGRAM));
        if name.ends_with(".json") && !had_hook {
            receipt.before.entry(name.clone()).or_insert(before.clone());
        }
    }
    receipt.save(kit.env, &kit.project.root);
}
