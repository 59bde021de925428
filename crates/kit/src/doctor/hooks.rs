//! Whether the hook is there, runs, is current and isn't doubled.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use memkit_agent::wiring::{Form, Wiring};
use memkit_core::{Problem, disk, limits, paths};
use memkit_store::state::receipt::Receipt;
use serde_json::Value;

use super::report::{Check, Report};
use crate::kit::Kit;
use crate::setup::Placement;
use crate::setup::agent::hook_line::{self, PROGRAM};
use crate::setup::agent::settings::{Handler, SettingsFile};
use crate::setup::agent::{hooks, plugin, sealed};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const OUT_OF_DATE: &str = "the hook is out of date, and `init` would change this file";

/// `own_hook` is the `memkit-recall` beside this program.
pub(super) fn check(kit: &Kit, own_hook: &Path, files: &[SettingsFile], report: &mut Report) {
    let wiring = &kit.wiring();
    if let Some(key) = wiring.off_key
        && let Some(file) = files.iter().find(|file| file.get(key) == Some(&Value::Bool(true)))
    {
        let message = format!("`{key}` turns the hook off");
        report.add(Check::Hook, Problem::new(&file.name, 1, message, "remove that key"));
    }

    let installed: Vec<Handler> =
        files.iter().flat_map(SettingsFile::handlers_running_us).collect();
    let has_plugin = plugin::is_in_use(kit, own_hook);
    let Some(first) = installed.first() else {
        if !has_plugin {
            report_missing(kit, wiring, report);
        }
        return;
    };

    let is_current = wiring.hooks.iter().all(|hook| {
        installed.iter().any(|ours| ours.event == hook.event && ours.matcher == hook.matcher)
    });
    if !is_current {
        report.add(Check::Hook, Problem::new(first.file, 1, OUT_OF_DATE, run_init(kit)));
    }
    // A committed hook is for the teammates. Whichever of the two runs second stays silent.
    let is_teams =
        |file| Placement::of(kit) != Placement::Home && file == kit.shown(&wiring.shared_settings);
    let has_plugin = has_plugin && !installed.iter().all(|ours| is_teams(ours.file));
    if has_plugin || wiring.hooks.iter().any(|hook| is_doubled(wiring, &installed, hook.event)) {
        let mut places: BTreeSet<&str> = installed.iter().map(|ours| ours.file).collect();
        if has_plugin {
            places.insert("the plugin");
        }
        let message =
            format!("the hook is installed twice, in {}", Vec::from_iter(places).join(" and "));
        let is_global = installed.iter().any(|ours| ours.file == kit.shown(&wiring.user_settings));
        let global = if is_global { " --global" } else { "" };
        let remedy = if has_plugin {
            format!("keep one: run `memkit{global} init --plugin`, or remove the plugin")
        } else {
            "keep one: run `memkit init` again, or `memkit uninstall` for the other".to_owned()
        };
        report.add(Check::HookDoubled, Problem::new(first.file, 1, message, remedy));
    }
    let mut tried = BTreeSet::new();
    for handler in installed.iter().filter(|ours| !ours.is_wrapped && tried.insert(ours.command)) {
        check_command(kit, own_hook, handler.file, handler.command, report);
    }
}

/// Checks the hook of an agent that runs it through a script of ours.
pub(super) fn check_script(kit: &Kit, wiring: &Wiring, own_hook: &Path, report: &mut Report) {
    let read =
        |file: &PathBuf| Some((kit.shown(file), disk::read(file, "", limits::NOTE_BYTES).ok()?));
    let Some((file, text)) = read(&wiring.shared_settings).or_else(|| read(&wiring.user_settings))
    else {
        return report_missing(kit, wiring, report);
    };
    if !sealed::SCRIPT.is_unedited(&text) {
        return report.remarks.push(format!("{file} has been edited, so `init` won't update it."));
    }
    // The program is the script's first string that names it.
    let program = text.split('"').skip(1).step_by(2).find(|string| string.contains(PROGRAM));
    let program = program.unwrap_or(PROGRAM).replace("\\\\", "\\");
    if let Form::Script(script) = wiring.form
        && !text.starts_with(&hooks::script_running(script, &program))
    {
        report.add(Check::Hook, Problem::new(&file, 1, OUT_OF_DATE, run_init(kit)));
    }
    check_command(kit, own_hook, &file, &program, report);
}

/// Reports a `command` of the settings `file` that can't be used.
fn check_command(kit: &Kit, own_hook: &Path, file: &str, command: &str, report: &mut Report) {
    let Err(error) = try_command(kit, own_hook, command) else { return };
    let message = format!("the hook can't be used: {error:#}");
    // `init` can't put a program on the `PATH`.
    let is_found = program_of(command).is_ok();
    let remedy = if is_found { run_init(kit) } else { "add its folder to the PATH".into() };
    report.add(Check::Hook, Problem::new(file, 1, message, remedy));
}

pub(super) fn run_init(kit: &Kit) -> String {
    let memkit = kit.project.level().program();
    if kit.agent.id() == memkit_agent::DEFAULT.id() {
        format!("run `{memkit} init`")
    } else {
        format!("run `{memkit} init --agent {}`", kit.agent.id())
    }
}

fn report_missing(kit: &Kit, wiring: &Wiring, report: &mut Report) {
    let receipt = Receipt::load(kit.env, kit.project);
    if receipt.no_hooks {
        report.remarks.push("The hook is not installed, as --no-hooks asked.".into());
    } else if receipt.plugin && wiring.plugin.is_some() {
        report.remarks.push(plugin::NOT_SEEN.into());
    } else {
        let file = kit.shown(&wiring.personal_settings);
        report.add(Check::Hook, Problem::new(file, 1, "the hook is not installed", run_init(kit)));
    }
}

/// Whether `event` runs the hook twice. The client runs a command once, even if two files name it.
fn is_doubled(wiring: &Wiring, installed: &[Handler], event: &str) -> bool {
    let handlers: Vec<&Handler> =
        installed.iter().filter(|ours| ours.event == event && !ours.is_wrapped).collect();
    let commands: BTreeSet<&str> = handlers.iter().map(|ours| ours.command).collect();
    let files: BTreeSet<&str> = handlers.iter().map(|ours| ours.file).collect();
    // Where a project has only committed settings, the user's own hook may well stand beside them.
    let has_choice = wiring.personal_settings != wiring.shared_settings;
    has_choice && commands.len() > 1 || files.len() < handlers.len()
}

/// Asks the program that `command` would run for its version.
fn try_command(kit: &Kit, own_hook: &Path, command: &str) -> Result<()> {
    let program = program_of(command)?;
    let name = program.display();
    let real = paths::real(&program).filter(|real| real.is_file());
    let real = real.with_context(|| format!("{name} doesn't exist"))?;

    // Settings may come with a clone, and must not get a program of the repository's run.
    let is_ours = Some(&real) == paths::real(own_hook).as_ref();
    let is_plausible =
        !real.starts_with(kit.project.top()) && real.file_stem() == own_hook.file_stem();
    ensure!(is_ours || is_plausible, "{name} is not the installed {PROGRAM}");

    let output = Command::new(&real).arg("--version").stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("{name} doesn't run"))?;
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    match answer["version"].as_str() {
        Some(VERSION) => Ok(()),
        Some(version) => bail!("{name} is version {version}, and this is {VERSION}"),
        None => bail!("{name} doesn't answer as {PROGRAM} does"),
    }
}

fn program_of(command: &str) -> Result<PathBuf> {
    let bare = || command.split(" --agent ").next().unwrap_or("").trim_matches(['"', '\'']).into();
    let named = PathBuf::from(hook_line::program_in(command).unwrap_or_else(bare));
    if named.is_absolute() {
        return Ok(named);
    }
    which::which(PROGRAM).ok().with_context(|| format!("{PROGRAM} is not on the PATH"))
}
