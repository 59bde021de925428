//! How memkit is installed in an agent, as data.

use std::path::{Path, PathBuf};

use memkit_core::Env;
use serde_json::{Value, json};

pub(crate) const TIMEOUT_SECONDS: u32 = 10;

/// What an installation covers.
#[derive(Clone, Copy, Debug)]
pub enum InstallScope<'a> {
    /// The project with this root.
    Project(&'a Path),
    /// The project with this root, through files that git doesn't track.
    Local(&'a Path),
    /// Every project of this user.
    User,
}

#[derive(Clone, Debug)]
pub struct Wiring {
    /// The agent's own folder, in the project or in the user's home.
    pub folder: PathBuf,
    /// Files and folders that show the agent to be in use.
    pub marker_paths: Vec<PathBuf>,
    /// The file that gets our snippet. Where the agent has none, the hook gives it the snippet.
    pub instructions: Option<PathBuf>,
    /// Whether the snippet imports the pack's files. If not, the briefing carries them.
    pub uses_imports: bool,
    /// The folder with a sub-folder for each skill.
    pub skills: PathBuf,

    /// The settings that stay out of git, if the agent has such. If not, the shared ones.
    pub personal_settings: PathBuf,
    /// The settings that a team shares. For [`InstallScope::User`] all three are one file.
    pub shared_settings: PathBuf,
    /// The settings that hold in every project.
    pub user_settings: PathBuf,
    pub form: Form,
    /// The `version` that the settings must state.
    pub version: Option<u32>,
    pub allows_comments: bool,

    pub hooks: &'static [Hook],
    /// The `HANDLER` that runs our hook.
    pub handler: fn(HookCommand) -> Value,
    /// Whether the agent also runs the default agent's hooks, and is stopped by one that fails.
    pub stops_on_defaults_hook: bool,
    pub permissions: Option<Permissions>,
    pub sandbox: Option<Sandbox>,
    pub project_sandbox: Option<ProjectSandbox>,
    /// What is left for the user to do, as a sentence.
    pub manual_step: Option<&'static str>,
    /// The setting that moves the agent's own notes to another folder.
    pub memory_key: Option<&'static str>,
    /// The setting that turns every hook off.
    pub off_key: Option<&'static str>,
    /// Set if our plugin supports this agent.
    pub plugin: Option<Plugin>,
}

/// How to tell that a plugin is in use.
#[derive(Clone, Copy, Debug)]
pub struct Plugin {
    /// The setting that lists the enabled plugins, as `"NAME@MARKETPLACE": true`.
    pub key: &'static str,
    /// The file that marks a folder as a plugin.
    pub manifest: &'static str,
}

/// How the settings hold a hook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// JSON: `{"hooks": {EVENT: [{"matcher": TOOLS, "hooks": [HANDLER]}]}}`.
    Grouped,
    /// JSON: `{"hooks": {EVENT: [HANDLER]}}`, with the matcher in the handler.
    Flat,
    /// The settings file is this script, with the hook's path in place of `"memkit-recall"`.
    Script(&'static str),
}

/// The list, in a TOML file of the user's, of the folders that the agent's shell may write to.
#[derive(Clone, Debug)]
pub struct Sandbox {
    pub file: PathBuf,
    pub list: ListPath<'static>,
}

/// A sandbox that a project's own settings can open. Each field holds keys, the outermost first.
#[derive(Clone, Copy, Debug)]
pub struct ProjectSandbox {
    /// The setting that turns it on.
    pub switch: &'static [&'static str],
    /// The list of the folders that the agent's shell may write to.
    pub writable: &'static [&'static str],
}

/// Where an agent keeps its files.
pub(crate) struct AgentPaths {
    /// The agent's folder in the user's home.
    pub home: PathBuf,
    /// The agent's folder in a project.
    pub folder: &'static str,
    /// The file for our hook, in either folder.
    pub settings: &'static str,
    /// The instruction file in a project's root, and the one in its home.
    pub instructions: &'static str,
    pub user_instructions: Option<&'static str>,
}

impl Wiring {
    /// What most agents do: one file of settings in a project, and the skills where all look.
    pub(crate) fn defaults(env: &Env, scope: InstallScope, paths: AgentPaths) -> Self {
        let AgentPaths { home, settings, .. } = &paths;
        let (base, folder) = match scope {
            InstallScope::Project(root) | InstallScope::Local(root) => {
                (root, root.join(paths.folder))
            }
            InstallScope::User => (env.home.as_path(), home.clone()),
        };
        Self {
            marker_paths: vec![folder.clone(), home.clone()],
            instructions: match scope {
                InstallScope::Project(root) => Some(root.join(paths.instructions)),
                InstallScope::Local(_) => None,
                InstallScope::User => paths.user_instructions.map(|name| home.join(name)),
            },
            uses_imports: false,
            skills: base.join(".agents").join("skills"),
            personal_settings: folder.join(settings),
            shared_settings: folder.join(settings),
            user_settings: home.join(settings),
            folder,
            form: Form::Grouped,
            version: None,
            allows_comments: false,
            hooks: &[],
            handler,
            stops_on_defaults_hook: false,
            permissions: None,
            sandbox: None,
            project_sandbox: None,
            manual_step: None,
            memory_key: None,
            off_key: None,
            plugin: None,
        }
    }
}

pub(crate) fn handler(command: HookCommand) -> Value {
    match command {
        // With `args` the client uses no shell, so the path needs no quoting.
        HookCommand::Program(path) => json!({
            "type": "command",
            "command": path.to_string_lossy(),
            "args": [],
            "timeout": TIMEOUT_SECONDS,
        }),
        HookCommand::Shell(line) => {
            json!({"type": "command", "command": line, "timeout": TIMEOUT_SECONDS})
        }
    }
}

/// An event at which the agent runs our hook.
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub event: &'static str,
    /// A pattern for the names of the tools that fire the hook.
    pub matcher: Option<&'static str>,
}

impl Hook {
    pub(crate) const fn at(event: &'static str) -> Self {
        Self { event, matcher: None }
    }

    pub(crate) const fn for_tools(event: &'static str, matcher: &'static str) -> Self {
        Self { event, matcher: Some(matcher) }
    }

    pub(crate) const fn for_every_tool(event: &'static str) -> Self {
        Self::for_tools(event, "*")
    }
}

/// How the hook is started.
#[derive(Clone, Copy, Debug)]
pub enum HookCommand<'a> {
    /// This program, with no shell. Only an agent with personal settings is given one.
    Program(&'a Path),
    /// This line, by the shell.
    Shell(&'a str),
}

/// The list of what the agent may run without asking.
#[derive(Clone, Copy, Debug)]
pub struct Permissions {
    /// Its keys in the settings, the outermost first.
    pub list: &'static [&'static str],
    /// The tools that run commands. An item such as `TOOL(memkit note *)` allows one.
    pub shells: &'static [&'static str],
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
    /// The file that is loaded in a folder that has none of `names`.
    pub fallback: Option<&'static str>,
    /// A folder whose Markdown files are loaded too, at the start or once they apply.
    pub rules: Option<&'static str>,
    /// How deeply `@path` imports are followed. 0 if the agent has none.
    pub import_depth: usize,
}
