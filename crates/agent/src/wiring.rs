//! How memkit is installed in an agent, as data.

use std::path::{Path, PathBuf};

use serde_json::Value;

/// What an installation covers.
#[derive(Clone, Copy, Debug)]
pub enum Reach<'a> {
    /// The project with this root.
    Project(&'a Path),
    /// The same, through files that git doesn't track.
    Local(&'a Path),
    /// Every project of this user.
    User,
}

/// The settings are JSON files that hold hooks as
/// `{"hooks": {EVENT: [{"matcher": TOOLS, "hooks": [HANDLER]}]}}`.
#[derive(Clone, Debug)]
pub struct Wiring {
    /// The agent's own folder, in the project or in the user's home.
    pub folder: PathBuf,
    /// The file that gets our snippet.
    pub instructions: PathBuf,
    /// The folder with a sub-folder for each skill.
    pub skills: PathBuf,

    /// The settings that stay out of git.
    pub personal_settings: PathBuf,
    /// The settings that a team shares. For [`Reach::User`] all three are one file.
    pub shared_settings: PathBuf,
    /// The settings that hold in every project.
    pub user_settings: PathBuf,

    pub hooks: &'static [Hook],
    /// The `HANDLER` that runs our hook.
    pub handler: fn(HookCommand) -> Value,
    pub permissions: Option<Permissions>,
    /// The setting that moves the agent's own notes to another folder.
    pub memory_key: Option<&'static str>,
    /// The setting that turns every hook off.
    pub off_key: Option<&'static str>,
    /// The setting that has `true` for each plugin in use, under `NAME@MARKETPLACE`.
    pub plugins_key: Option<&'static str>,
}

/// An event at which the agent runs our hook.
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub event: &'static str,
    /// The tools that it is for.
    pub matcher: Option<&'static str>,
    /// Whether settings without it are at fault. Those of an older `init` lack the others.
    pub is_essential: bool,
}

/// How the hook is started.
#[derive(Clone, Copy, Debug)]
pub enum HookCommand<'a> {
    /// This program, with no shell.
    Program(&'a Path),
    /// This line, by the shell.
    Shell(&'a str),
}

/// The list of what the agent may run without asking.
#[derive(Clone, Copy, Debug)]
pub struct Permissions {
    pub list: ListPath<'static>,
    /// The item of that list that allows a shell command such as `memkit note *`.
    pub rule: fn(&str) -> String,
}

/// Where a list is in the settings: `{OBJECT: {KEY: [...]}}`.
#[derive(Clone, Copy, Debug)]
pub struct ListPath<'a> {
    pub object: &'a str,
    pub key: &'a str,
}

/// The files that an agent loads by itself, from the folder of its launch and each above it.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    pub names: &'static [&'static str],
    /// What it loads in a folder that has none of those.
    pub fallback: Option<&'static str>,
    /// A folder whose Markdown files it loads too, at the start or once they apply.
    pub rules: Option<&'static str>,
    /// How many steps it follows `@path` imports. 0 if it has none.
    pub import_depth: usize,
}
