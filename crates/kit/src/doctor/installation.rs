//! Whether the agent is set up to use the pack, and whether the hook has been failing.

use std::path::{Path, PathBuf};

use chrono::Days;
use memkit_agent::wiring::{Reach, Wiring};
use memkit_core::{Problem, disk, limits, paths, text};
use memkit_store::client;
use memkit_store::state::activity;
use memkit_store::state::receipt::Receipt;

use super::hooks;
use super::report::{Check, Report};
use crate::kit::Kit;
use crate::setup;
use crate::setup::settings::SettingsFile;

/// A fault older than this is no longer reported.
const FAULT_DAYS: u64 = 7;

/// `hook` is the `memkit-recall` beside this program.
pub(super) fn check(kit: &Kit, hook: &Path, report: &mut Report) {
    let wiring = kit.wiring();
    let mut paths = vec![&wiring.personal_settings, &wiring.shared_settings, &wiring.user_settings];
    // In a worktree the client also runs the hooks of the main checkout's personal settings.
    let main = kit.project.main_root().map(|root| kit.agent.wiring(kit.env, Reach::Project(&root)));
    if !wiring.personal_settings.exists() {
        paths.extend(main.iter().map(|main| &main.personal_settings));
    }
    paths.dedup();

    let mut files = Vec::new();
    for path in paths.into_iter().filter(|path| path.exists()) {
        match read_settings(kit, &wiring, path) {
            Ok(file) => files.push(file),
            Err(problem) => report.add(Check::Settings, problem),
        }
    }

    hooks::check(kit, &wiring, hook, &files, report);
    check_snippet(kit, &wiring, &files, report);
    check_faults(kit, report);
    check_fallback(kit, &wiring, report);
    report.remarks.extend(setup::path_warnings(kit, hook));
}

fn read_settings(kit: &Kit, wiring: &Wiring, path: &Path) -> Result<SettingsFile, Problem> {
    let name = kit.shown(path);
    // Only those that came with the project are behind its fence.
    let content = if path.starts_with(&wiring.folder) {
        kit.project.site().read(path)?.unwrap_or_default()
    } else {
        disk::read(path, &name, limits::NOTE_BYTES)?
    };

    SettingsFile::parse(path, &name, &content).map_err(|error| {
        let line = if error.is_data() { 1 } else { error.line() };
        let message = "is not valid JSON settings, so the client runs none of its hooks";
        Problem::new(name, line, message, "correct it: no comments, no trailing commas")
    })
}

/// A tool that generates the instruction file overwrites our snippet, and then nothing tells the
/// agent to write anything down.
fn check_snippet(kit: &Kit, wiring: &Wiring, settings: &[SettingsFile], report: &mut Report) {
    let Some(root) = kit.project.tree() else { return };
    let mut own = settings.iter().filter(|file| file.path.starts_with(&wiring.folder));
    let is_set_up =
        own.any(|file| !file.our_handlers().is_empty()) || Receipt::load(kit.env, root).no_hooks;
    let mut loaded = client::loaded_files(kit.agent, kit.project, root).into_iter();
    let has_snippet = |file: PathBuf| {
        let text = kit.project.site().text_or_empty(&file);
        text.contains("memkit:begin") || text.contains("`memkit ")
    };
    if is_set_up && !loaded.any(has_snippet) {
        let message =
            format!("lacks memkit's snippet, so {} isn't told to save anything", kit.agent.name());
        let remedy =
            "run `memkit init`; if a tool generates this file, put the snippet into its source";
        report
            .add(Check::Snippet, Problem::new(kit.shown(&wiring.instructions), 1, message, remedy));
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
    if client::loaded_files(kit.agent, kit.project, root).contains(&real) {
        return;
    }

    let (agent, own) = (kit.agent.product(), kit.shown(&wiring.instructions));
    let message = format!("is hidden from {agent}, which reads it only where there is no {own}");
    let remedy = format!("add a line `@{fallback}` to {own}");
    report.add(Check::AgentsHidden, Problem::new(fallback, 1, message, remedy));
}
