//! Whether the hook is there, runs, is current and isn't doubled, and what else the client needs.

use memkit_core::disk;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use chrono::Days;
use memkit_core::{limits, paths, text};
use memkit_store::state::activity;
use serde_json::Value;

use super::Report;
use crate::Kit;
use crate::setup::settings::{EVENTS, PROGRAM, Settings};
use crate::setup::{self, Receipt};

/// A fault older than this is no longer reported.
const FAULT_DAYS: u64 = 7;
const INIT: &str = "run `memkit init`";

/// What the user should know about where the programs are. `hook` is the one beside this one.
pub fn path_warnings(hook: &Path) -> Vec<String> {
    let folder = hook.parent().unwrap_or(hook);
    let is_build = folder.ancestors().take(3).any(|above| above.join("CACHEDIR.TAG").exists())
        || folder.ends_with("target/debug")
        || folder.ends_with("target/release");
    let warnings = [
        which::which("memkit").is_err().then(|| format!("`memkit` is not on the PATH, so Claude can't run it; add {} to the PATH.", folder.display())),
        is_build.then(|| format!("{} is a build folder, which `cargo clean` empties; install with `cargo install --locked --path .`, then run `memkit init` again.", folder.display())),
    ];
    warnings.into_iter().flatten().collect()
}

pub(super) fn check(kit: &Kit, own: &Path, report: &mut Report) {
    let mut files = setup::settings_files(kit).to_vec();
    files.push(kit.wiring().user_settings);
    files.dedup();
    let mut all: Vec<(String, Settings)> = Vec::new();
    for (index, file) in files.iter().enumerate().filter(|(_, file)| file.exists()) {
        let name = kit.project.shown(file);
        let content = if index < 2 {
            kit.project.read(file).map(Option::unwrap_or_default)
        } else {
            disk::read(file, &name, limits::NOTE_BYTES)
        };
        match content.map(|content| {
            (Settings::parse(name.clone(), &content), serde_json::from_str::<Value>(&content).err())
        }) {
            Ok((Ok(settings), _)) => all.push((name, settings)),
            Ok((Err(_), error)) => {
                _ = report.add(
                    "settings",
                    &name,
                    error.map_or(1, |error| error.line()),
                    "is not valid JSON settings, so the client runs none of its hooks",
                    "correct it: no comments, no trailing commas",
                )
            }
            Err(problem) => report.add_problem("settings", problem),
        }
    }
    hooks(kit, own, &all, report);
    let recent: Vec<_> = activity::faults(kit.env)
        .into_iter()
        .filter(|fault| fault.time.date() + Days::new(FAULT_DAYS) >= kit.env.today())
        .collect();
    if let Some(last) = recent.last() {
        let message = format!(
            "the hook had {} in the last week, last on {}: {}",
            text::count(recent.len(), "fault"),
            last.time.format("%Y-%m-%d %H:%M"),
            last.message
        );
        report
            .add(
                "fault",
                &paths::slashed(&activity::fault_log(kit.env)),
                1,
                message,
                "if it keeps happening, report it as a bug; --fix clears the log",
            )
            .fixable = true;
    }
    let agents = kit.project.root.join("AGENTS.md");
    if !kit.project.global
        && paths::real(&agents).is_some_and(|real| {
            real.is_file()
                && !memkit_store::client::loaded_files(kit.agent, kit.project, &kit.project.root)
                    .contains(&real)
        })
    {
        report.add(
            "agents-hidden",
            "AGENTS.md",
            1,
            "is hidden from Claude Code, which reads it only where there is no CLAUDE.md",
            "add a line `@AGENTS.md` to CLAUDE.md",
        );
    }
    report.remarks.extend(path_warnings(own));
}

fn hooks(kit: &Kit, own: &Path, all: &[(String, Settings)], report: &mut Report) {
    let is_on = |(name, on): (&String, &Value)| name.starts_with("memkit@") && on == true;
    let has_plugin = all.iter().any(|(_, settings)| {
        settings
            .values
            .get("enabledPlugins")
            .and_then(Value::as_object)
            .is_some_and(|plugins| plugins.iter().any(is_on))
    });
    let handlers: Vec<(&str, &str, &Value)> = all
        .iter()
        .flat_map(|(name, settings)| {
            settings
                .our_handlers()
                .into_iter()
                .map(move |(event, handler)| (name.as_str(), event, handler))
        })
        .collect();
    if let Some((name, _)) = all
        .iter()
        .find(|(_, settings)| settings.values.get("disableAllHooks") == Some(&Value::Bool(true)))
    {
        report.add("hook", name, 1, "`disableAllHooks` turns the hook off", "remove that key");
    }
    let Some(&(file, ..)) = handlers.first() else {
        match has_plugin || Receipt::load(kit.env, &kit.project.root).no_hooks {
            true => report.remarks.extend(
                (!has_plugin).then(|| "The hook is not installed, as --no-hooks asked.".to_owned()),
            ),
            false => {
                _ = report.add(
                    "hook",
                    &kit.project.shown(&setup::settings_files(kit)[0]),
                    1,
                    "the hook is not installed",
                    INIT,
                )
            }
        }
        return;
    };
    let on = |event: &'static str| handlers.iter().filter(move |handler| handler.1 == event);
    if let Some(event) = EVENTS.into_iter().find(|event| on(event).count() == 0) {
        report.add("hook", file, 1, format!("the hook is not installed for {event}"), INIT);
    }
    // The client runs one command only once, though two files name it.
    let distinct = |event, part: fn(&(&str, &str, &Value)) -> String| {
        on(event).map(part).collect::<BTreeSet<_>>().len()
    };
    let is_doubled = |event: &&'static str| {
        distinct(event, |handler| handler.2["command"].to_string()) > 1
            || distinct(event, |handler| handler.0.to_owned()) < on(event).count()
    };
    if has_plugin || EVENTS.iter().any(is_doubled) {
        let places: BTreeSet<&str> = handlers
            .iter()
            .map(|handler| handler.0)
            .chain(has_plugin.then_some("the plugin"))
            .collect();
        report.add(
            "hook-doubled",
            file,
            1,
            format!("the hook is installed twice, in {}", Vec::from_iter(places).join(" and ")),
            "keep one: run `memkit init` again, or `memkit uninstall` for the other",
        );
    }
    let mut seen = BTreeSet::new();
    for (file, command) in handlers
        .iter()
        .filter_map(|handler| Some((handler.0, handler.2["command"].as_str()?)))
        .filter(|found| seen.insert(found.1))
    {
        let named = Some(PathBuf::from(command.trim_matches(['"', '\''])))
            .filter(|path| path.is_absolute());
        if let Err(trouble) = named
            .or_else(|| which::which(PROGRAM).ok())
            .ok_or(format!("{PROGRAM} is not on the PATH"))
            .and_then(|program| runs(kit, own, &program))
        {
            report.add("hook", file, 1, format!("the hook can't be used: {trouble}"), INIT);
        }
    }
}

fn runs(kit: &Kit, own: &Path, program: &Path) -> Result<(), String> {
    let name = program.display();
    let real = paths::real(program)
        .filter(|real| real.is_file())
        .ok_or(format!("{name} doesn't exist"))?;
    // Settings may come with a clone, and must not get a program of the repository's run.
    if Some(&real) != paths::real(own).as_ref()
        && (real.starts_with(
            kit.project.checkout.as_ref().map_or(&kit.project.root, |checkout| &checkout.top),
        ) || real.file_stem() != own.file_stem())
    {
        return Err(format!("{name} is not the installed {PROGRAM}"));
    }
    let output = Command::new(&real)
        .arg("--version")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("{name} doesn't run: {error}"))?;
    match serde_json::from_slice::<Value>(&output.stdout)
        .ok()
        .and_then(|answer| Some(answer["version"].as_str()?.to_owned()))
    {
        Some(version) if version == env!("CARGO_PKG_VERSION") => Ok(()),
        Some(version) => {
            Err(format!("{name} is version {version}, and this is {}", env!("CARGO_PKG_VERSION")))
        }
        None => Err(format!("{name} doesn't answer as {PROGRAM} does")),
    }
}
