//! Whether the agent is set up to use the pack, and whether the hook has been failing.

use std::path::{Path, PathBuf};

use chrono::Days;
use memkit_agent::wiring::{Form, InstallScope, Wiring};
use memkit_core::{Problem, disk, limits, paths, text};
use memkit_store::client;
use memkit_store::state::receipt::Receipt;
use memkit_store::state::{activity, hooked};

use super::hooks;
use super::report::{Check, Report};
use crate::kit::Kit;
use crate::setup::agent::hook_line::PROGRAM;
use crate::setup::agent::project_sandbox;
use crate::setup::agent::settings::SettingsFile;
use crate::setup::snippet::instructions;
use crate::setup::{Programs, agents, sandbox};

/// A fault older than this is no longer reported.
const FAULT_DAYS: u64 = 7;

pub(super) fn check(kit: &Kit, programs: &Programs, report: &mut Report) {
    let kit = &Kit { project: &kit.project.in_working_tree(kit.env), ..*kit };
    let chosen = agents::wanted(kit, &[]);
    for agent in agents::set_up(kit) {
        let (kit, is_chosen) = (&kit.for_agent(agent), agents::is_among(agent, &chosen));
        // A teammate's hook does nothing for a user who has only the plugin, and needn't.
        if is_chosen || which::which(PROGRAM).is_ok() {
            check_agent(kit, &programs.own_hook, report);
        }
        if is_chosen {
            check_user_setup(kit, report);
        }
    }
    check_faults(kit, report);
    report.remarks.extend(programs.warnings(kit, &chosen));
}

/// Checks what each user must do on their own machine: open the sandbox, and trust the hook.
fn check_user_setup(kit: &Kit, report: &mut Report) {
    let (wiring, product) = (kit.wiring(), kit.agent.product());
    if Receipt::load(kit.env, kit.project).no_hooks {
        return;
    }
    if let Some(sandbox) = &wiring.sandbox
        && let Some(folder) = sandbox::closed_folders(kit, sandbox).first()
    {
        report_closed(kit, folder, &paths::slashed(&sandbox.file), report);
    }
    let has_run = |root| hooked::agents(kit.env, root).iter().any(|id| id == kit.agent.id());
    if let Some(manual_step) = wiring.manual_step
        && kit.project.tree().is_some_and(|root| !has_run(root))
    {
        report.remarks.push(format!("The hook hasn't run in {product} here yet. {manual_step}"));
    }
}

fn report_closed(kit: &Kit, folder: &Path, settings: &str, report: &mut Report) {
    let (product, folder) = (kit.agent.product(), folder.display());
    let message = format!("{product}'s sandbox keeps memkit out of {folder}");
    report.add(Check::Settings, Problem::new(settings, 1, message, hooks::run_init(kit)));
}

fn check_agent(kit: &Kit, hook: &Path, report: &mut Report) {
    let wiring = kit.wiring();
    if matches!(wiring.form, Form::Script(_)) {
        hooks::check_script(kit, &wiring, hook, report);
    } else {
        let settings = settings_files(kit, &wiring, report);
        hooks::check(kit, hook, &settings, report);
        if let Some(folder) = project_sandbox::closed_folder(kit, &settings) {
            report_closed(kit, &folder, &kit.shown(&wiring.personal_settings), report);
        }
    }
    check_snippet(kit, &wiring, report);
    check_fallback(kit, &wiring, report);
}

fn settings_files(kit: &Kit, wiring: &Wiring, report: &mut Report) -> Vec<SettingsFile> {
    let mut paths = vec![&wiring.personal_settings, &wiring.shared_settings, &wiring.user_settings];
    // In a worktree the client also runs the hooks of the main checkout's personal settings.
    let main =
        kit.project.main_root().map(|root| kit.agent.wiring(kit.env, InstallScope::Project(&root)));
    let is_there = |path: &Path| path.exists() && !disk::is_device(path);
    if !is_there(&wiring.personal_settings) && wiring.personal_settings != wiring.shared_settings {
        paths.extend(main.iter().map(|main| &main.personal_settings));
    }
    paths.dedup();

    let mut files = Vec::new();
    for path in paths.into_iter().filter(|path| is_there(path)) {
        match read_settings(kit, wiring, path) {
            Ok(file) => files.push(file),
            Err(problem) => report.add(Check::Settings, problem),
        }
    }
    files
}

fn read_settings(kit: &Kit, wiring: &Wiring, path: &Path) -> Result<SettingsFile, Problem> {
    let name = kit.shown(path);
    // Only the project's own settings files are read through its fence.
    let content = if path.starts_with(&wiring.folder) {
        kit.project.site().read(path)?.unwrap_or_default()
    } else {
        disk::read(path, &name, limits::NOTE_BYTES)?
    };

    SettingsFile::parse(wiring, path, &name, &content).map_err(|error| {
        let line = if error.is_data() { 1 } else { error.line() };
        let message = "is not valid JSON settings, so the client runs none of its hooks";
        Problem::new(name, line, message, "correct it: no comments, no trailing commas")
    })
}

/// A tool that generates the instruction file overwrites our snippet, and then nothing tells the
/// agent to write anything down.
fn check_snippet(kit: &Kit, wiring: &Wiring, report: &mut Report) {
    let Some(root) = kit.project.tree() else { return };
    let files = [&wiring.personal_settings, &wiring.shared_settings];
    let receipt = Receipt::load(kit.env, kit.project);
    let is_set_up =
        files.iter().any(|file| agents::runs_hook(file)) || receipt.no_hooks || receipt.plugin;
    let loaded = match wiring.instructions {
        Some(_) => client::loaded_files(kit.agent, kit.project, root),
        None => vec![kit.instruction_file()],
    };
    let has_snippet = |file: &PathBuf| {
        let text = kit.project.site().text_or_empty(file);
        text.contains("memkit:begin") || text.contains("`memkit ")
    };
    if is_set_up && !loaded.iter().any(has_snippet) {
        let message =
            format!("lacks memkit's snippet, so {} isn't told to save anything", kit.agent.name());
        let remedy = format!(
            "{}; if a tool generates this file, put the snippet into its source",
            hooks::run_init(kit)
        );
        let file = kit.shown(&kit.instruction_file());
        report.add(Check::Snippet, Problem::new(file, 1, message, remedy));
    }
}

fn check_faults(kit: &Kit, report: &mut Report) {
    let mut recent = activity::faults(kit.env);
    recent.retain(|fault| fault.time.date() + Days::new(FAULT_DAYS) >= kit.env.today());
    let Some(last) = recent.last() else { return };

    let message = format!(
        "the hook had {} in the last week, last on {}: {}",
        text::count(recent.len(), "fault"),
        last.time.format("%Y-%m-%d %H:%M"),
        last.message
    );
    let remedy = "if it keeps happening, report it as a bug; --fix clears the log";
    let log = paths::slashed(&activity::fault_log(kit.env));
    report.add_fixable(Check::Fault, Problem::new(log, 1, message, remedy));
}

/// The instruction file that holds our snippet may hide one that the project had before.
fn check_fallback(kit: &Kit, wiring: &Wiring, report: &mut Report) {
    let (Some(root), Some(fallback)) = (kit.project.tree(), kit.agent.instructions().fallback)
    else {
        return;
    };
    let Some(real) = paths::real(&root.join(fallback)).filter(|real| real.is_file()) else {
        return;
    };
    if !wiring.uses_imports
        || instructions::is_only_snippet(&kit.project.site().text_or_empty(&real))
        || client::loaded_files(kit.agent, kit.project, root).contains(&real)
    {
        return;
    }

    let (agent, own) = (kit.agent.product(), kit.shown(&kit.instruction_file()));
    let message = format!("is hidden from {agent}, which reads it only where there is no {own}");
    let remedy = format!("add a line `@{fallback}` to {own}");
    report.add(Check::AgentsHidden, Problem::new(fallback, 1, message, remedy));
}
