//! What an agent knows of a project without memkit: its own notes, and the files that it loads.

use std::path::{Path, PathBuf};

use memkit_agent::Agent;
use memkit_agent::wiring::{InstallScope, Instructions};
use memkit_core::{Env, disk, limits, paths};
use memkit_pack::syntax::{imports, lines};
use memkit_pack::{Checkout, Level, Project};
use walkdir::{DirEntry, WalkDir};

const MAX_RULE_FILES: usize = 1000;

/// The folders of the agents' own notes that are searched with the project's.
pub fn searched_memory(env: &Env, project: &Project) -> Vec<PathBuf> {
    if !project.config.auto_memory || project.level() == Level::Global {
        return Vec::new();
    }
    let separate =
        memkit_agent::ALL.iter().filter(|agent| !keeps_notes_in_pack(**agent, env, project));
    separate.flat_map(|agent| usual_memory(*agent, env, project)).collect()
}

/// Where `agent` keeps its own notes, unless it has been pointed at the pack.
pub fn usual_memory(agent: &dyn Agent, env: &Env, project: &Project) -> Vec<PathBuf> {
    let Some(memory) = agent.built_in_memory() else { return Vec::new() };
    let top = project.checkout.as_ref().map_or(project.root.as_path(), Checkout::home);
    memory.usual_folders(env, top)
}

/// Whether `agent` has been pointed at the pack's notes folder, and so loads its index.
pub fn keeps_notes_in_pack(agent: &dyn Agent, env: &Env, project: &Project) -> bool {
    let (Some(memory), Some(notes)) = (agent.built_in_memory(), &project.pack_or_default().notes)
    else {
        return false;
    };
    let chosen = memory.chosen_folder(env, &project.root);
    chosen.is_some_and(|chosen| paths::real(&chosen) == paths::real(notes))
}

/// The real paths of the instruction files that `agent` loads when it is launched in `launch`, and
/// of their imports. The agent also reads the files of parent folders, but follows only imports
/// that lie inside `launch`.
pub fn loaded_files(agent: &dyn Agent, project: &Project, launch: &Path) -> Vec<PathBuf> {
    let instructions = agent.instructions();
    let launch = paths::real(launch).unwrap_or_else(|| launch.to_owned());

    let folders = launch.ancestors().take_while(|folder| folder.starts_with(project.top()));

    let mut frontier: Vec<PathBuf> =
        folders.flat_map(|folder| instruction_files(project, instructions, folder)).collect();
    let mut loaded: Vec<PathBuf> = frontier.iter().filter_map(|file| paths::real(file)).collect();
    for _ in 0..instructions.import_depth {
        frontier = frontier.iter().flat_map(|file| imported_by(project, file)).collect();
        frontier
            .retain(|file| file.starts_with(&launch) && file.is_file() && !loaded.contains(file));
        loaded.extend_from_slice(&frontier);
    }
    loaded
}

/// The real paths of the user's own instruction file, and of what it imports.
pub fn loaded_of_user(agent: &dyn Agent, env: &Env) -> Vec<PathBuf> {
    let Some(file) = agent.wiring(env, InstallScope::User).instructions else { return Vec::new() };
    let text = disk::read(&file, "", limits::NOTE_BYTES).unwrap_or_default();
    let mut files = Vec::new();
    if agent.instructions().import_depth > 0 {
        files.extend(
            imports::named(&text).iter().map(|name| file.with_file_name("").join(env.expand(name))),
        );
    }
    files.push(file);
    files.iter().filter_map(|path| paths::real(path)).collect()
}

/// Where the snippet is kept for the agents that have no file for it. The hook gives it to them.
pub fn snippet_file(project: &Project) -> PathBuf {
    project.own_folder.as_ref().map_or(&project.root, |folder| &folder.path).join("snippet.txt")
}

/// The snippet that `agent` would load by itself if it had a file for it.
pub fn snippet_for(agent: &dyn Agent, env: &Env, project: &Project) -> Option<String> {
    let lacks_file = |scope| agent.wiring(env, scope).instructions.is_none();
    let file = if project.pack_or_default().is_seen_by_git() {
        lacks_file(InstallScope::User).then(|| snippet_file(&Project::global(env)))
    } else {
        lacks_file(InstallScope::Local(&project.root)).then(|| snippet_file(project))
    };
    let text = disk::read(&file?, "", limits::NOTE_BYTES).ok()?;
    Some(lines::visible(&lines::scan(&text)).trim().to_owned())
}

fn instruction_files(project: &Project, instructions: Instructions, folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = instructions.names.iter().map(|name| folder.join(name)).collect();
    files.retain(|file| file.exists());
    if files.is_empty() {
        files.extend(instructions.fallback.map(|name| folder.join(name)));
    }
    if let Some(rules) = instructions.rules.map(|rules| folder.join(rules))
        && rules.exists()
        && project.site().fence.resolve(&rules).is_ok()
    {
        let walk = WalkDir::new(rules).into_iter().take(MAX_RULE_FILES);
        let found = walk.flatten().map(DirEntry::into_path);
        files.extend(found.filter(|file| file.extension().is_some_and(|suffix| suffix == "md")));
    }
    files
}

/// The real paths of what `file` imports. A file that can't be read imports nothing.
fn imported_by(project: &Project, file: &Path) -> Vec<PathBuf> {
    let (Ok(Some(content)), Some(folder)) = (project.site().read(file), file.parent()) else {
        return Vec::new();
    };
    imports::named(&content).iter().filter_map(|name| paths::real(&folder.join(name))).collect()
}
