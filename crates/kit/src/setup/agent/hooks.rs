//! Puts the hook into an agent's settings, and takes it out again.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use memkit_agent::wiring::{Form, HookCommand, Wiring};
use memkit_core::paths;
use memkit_pack::transaction::Transaction;
use memkit_store::state::receipt::Receipt;
use serde_json::Value;

use super::hook_line::{self, PROGRAM};
use super::programs::Programs;
use super::settings::SettingsFile;
use super::{agents, project_sandbox, sealed};
use crate::kit::Kit;
use crate::setup::options::{Hook, Options};
use crate::setup::pack::scaffold;
use crate::setup::placement::Placement;

pub(crate) fn install(kit: &Kit, transaction: &mut Transaction, options: &Options) -> Result<()> {
    let wiring = &kit.wiring();
    let (personal, shared) = (&wiring.personal_settings, &wiring.shared_settings);
    let placement = Placement::of(kit);
    let is_teams_hook = match placement {
        Placement::Home | Placement::Hidden => false,
        Placement::Committed => true,
        // A team that has chosen the shared hook keeps it, whoever runs `init` next.
        Placement::Split => SettingsFile::open(kit, transaction, shared)
            .is_ok_and(|file| !file.our_handlers().is_empty()),
    };
    if !is_teams_hook && options.hook != Hook::Shared {
        // Where git tracks the personal settings, they must not have this machine's path.
        if placement == Placement::Split
            && kit.project.checkout.as_ref().is_some_and(|git| git.tracks(personal))
        {
            return install_in(kit, transaction, personal, Path::new(PROGRAM), options);
        }
        let Programs { own_hook, lasting_hook } = &options.programs;
        ensure!(
            own_hook.is_file(),
            "{} is missing; install memkit with both its programs, or use --no-hooks",
            own_hook.display()
        );
        return install_in(kit, transaction, personal, lasting_hook, options);
    }
    if placement == Placement::Split {
        let mut file = SettingsFile::open(kit, transaction, personal)?;
        file.remove_hooks();
        file.save(transaction)?;
    }
    install_in(kit, transaction, shared, Path::new(PROGRAM), options)
}

fn install_in(
    kit: &Kit,
    transaction: &mut Transaction,
    settings: &Path,
    program: &Path,
    options: &Options,
) -> Result<()> {
    let wiring = &kit.wiring();
    if let Form::Script(script) = wiring.form {
        let script = script_running(script, &program.to_string_lossy());
        return sealed::SCRIPT.write(transaction, settings, &script);
    }

    let line = hook_line::for_agent(kit.agent, program);
    let command = if program.is_absolute() && can_go_without_shell(kit, options) {
        HookCommand::Program(program)
    } else {
        HookCommand::Shell(&line)
    };
    let mut file = SettingsFile::open(kit, transaction, settings)?;
    file.add_hooks(wiring, command)?;
    file.add_permissions(wiring)?;
    file.save(transaction)
}

/// The text of a [`Form::Script`] that runs `program`.
pub(crate) fn script_running(script: &str, program: &str) -> String {
    let quoted = |name: &str| Value::from(name).to_string();
    script.replacen(&quoted(PROGRAM), &quoted(program), 1)
}

/// The plugin has the hook, but can't carry permissions. A committed hook stays for the teammates.
pub(crate) fn leave_to_plugin(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let wiring = &kit.wiring();
    let mut file = SettingsFile::open(kit, transaction, &wiring.personal_settings)?;
    file.remove_hooks();
    file.add_permissions(wiring)?;
    file.save(transaction)
}

/// Whether the hook can be run without a shell. That is quicker, but if the program is missing,
/// another agent that runs the default one's hooks would refuse every call.
fn can_go_without_shell(kit: &Kit, options: &Options) -> bool {
    let others = agents::detected(kit).into_iter().chain(options.agents.iter().copied());
    let mut wirings = others.map(|agent| kit.for_agent(agent).wiring());
    kit.agent.id() == memkit_agent::DEFAULT.id()
        && (Placement::of(kit) == Placement::Home
            || !wirings.any(|wiring| wiring.stops_on_defaults_hook))
}

/// Adds the personal settings to `.gitignore`, since they hold paths of this machine.
pub(crate) fn keep_out_of_git(transaction: &mut Transaction, wiring: &Wiring) -> Result<()> {
    let personal = &wiring.personal_settings;
    if !matches!(transaction.read(personal), Ok(Some(_))) {
        return Ok(());
    }
    let name = paths::shown(&wiring.folder, personal);
    scaffold::ensure_lines(transaction, &wiring.folder.join(".gitignore"), None, &[name])
}

pub(crate) fn remove(kit: &Kit, transaction: &mut Transaction, receipt: &Receipt) -> Result<()> {
    let wiring = kit.wiring();
    let shared = (Placement::of(kit) == Placement::Split).then_some(&wiring.shared_settings);
    for path in [&wiring.personal_settings].into_iter().chain(shared) {
        if matches!(wiring.form, Form::Script(_)) {
            sealed::SCRIPT.remove(transaction, path)?;
        } else {
            let file = SettingsFile::open(kit, transaction, path)?;
            let before = receipt.before.get(&paths::shown(&kit.project.root, path));
            restore_settings(kit, transaction, file, before)?;
        }
        let folders = path.ancestors().skip(1).take_while(|one| one.starts_with(&wiring.folder));
        for folder in folders.map(PathBuf::from) {
            transaction.remove_if_empty(folder);
        }
    }
    Ok(())
}

/// `before` is the receipt's record of the file as `init` found it, if it has one.
fn restore_settings(
    kit: &Kit,
    transaction: &mut Transaction,
    mut file: SettingsFile,
    before: Option<&Option<String>>,
) -> Result<()> {
    let wiring = &kit.wiring();
    let old_text = before.and_then(Option::as_deref);
    let old = SettingsFile::parse(wiring, &file.path, &file.name, old_text.unwrap_or(""))?;
    // In a file that `init` never touched, rules like ours are the user's own.
    if before.is_some() || !file.our_handlers().is_empty() {
        file.remove_permissions(wiring, &old);
    }
    project_sandbox::close(kit, &mut file, &old);
    file.remove_hooks();
    if file.is_changed() && file.get("hooks").is_none() {
        file.set("version", old.get("version").cloned());
    }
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
        Some(text) if file.is_equivalent(&old) => transaction.write(&file.path, text.to_owned()),
        _ if file.is_empty() => transaction.remove(&file.path),
        _ => file.save(transaction),
    }
}

fn points_at_notes(kit: &Kit, setting: Option<&Value>) -> bool {
    let folder = setting.and_then(Value::as_str).and_then(|folder| paths::real(folder.as_ref()));
    let notes = kit.project.pack_or_default().notes.as_deref().and_then(paths::real);
    folder.is_some() && folder == notes
}
