//! How memkit is installed in Claude Code.

use memkit_core::Env;

use super::folders;
use crate::names;
use crate::wiring::{AgentPaths, Hook, InstallScope, Permissions, Plugin, ProjectSandbox, Wiring};

pub(super) const MEMORY_KEY: &str = "autoMemoryDirectory";

const AFTER: &str =
    "^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|ExitPlanMode|mcp__.*memkit__note)$";

const HOOKS: [Hook; 8] = [
    Hook::at(names::SESSION_START),
    Hook::at(names::USER_PROMPT_SUBMIT),
    Hook::for_every_tool(names::PRE_TOOL_USE),
    Hook::for_tools(names::POST_TOOL_USE, AFTER),
    Hook::for_every_tool(names::POST_TOOL_USE_FAILURE),
    Hook::at(names::SUBAGENT_START),
    Hook::at(names::STOP),
    Hook::at(names::SESSION_END),
];

pub(super) fn wiring(env: &Env, scope: InstallScope) -> Wiring {
    let paths = AgentPaths {
        home: folders::home(env),
        folder: ".claude",
        settings: "settings.json",
        instructions: "CLAUDE.md",
        user_instructions: Some("CLAUDE.md"),
    };
    let mut defaults = Wiring::defaults(env, scope, paths);
    if !matches!(scope, InstallScope::User) {
        defaults.personal_settings = defaults.folder.join("settings.local.json");
    }
    if let InstallScope::Local(root) = scope {
        defaults.instructions = Some(root.join("CLAUDE.local.md"));
    }

    Wiring {
        uses_imports: true,
        skills: defaults.folder.join("skills"),
        hooks: &HOOKS,
        permissions: Some(Permissions {
            list: &["permissions", "allow"],
            shells: &["Bash", "PowerShell"],
        }),
        project_sandbox: Some(ProjectSandbox {
            switch: &["sandbox", "enabled"],
            writable: &["sandbox", "filesystem", "allowWrite"],
        }),
        memory_key: Some(MEMORY_KEY),
        off_key: Some("disableAllHooks"),
        plugin: Some(Plugin { key: "enabledPlugins", manifest: ".claude-plugin/plugin.json" }),
        ..defaults
    }
}
