//! How memkit is installed in Claude Code.

use memkit_core::Env;
use serde_json::{Value, json};

use super::{folders, hook};
use crate::wiring::{Hook, HookCommand, Instructions, ListPath, Permissions, Reach, Wiring};

pub(super) const MEMORY_KEY: &str = "autoMemoryDirectory";
const TIMEOUT_SECONDS: u32 = 10;

pub(super) const INSTRUCTIONS: Instructions = Instructions {
    names: &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
    fallback: Some("AGENTS.md"),
    rules: Some(".claude/rules"),
    import_depth: 4,
};

const BEFORE: &str = "Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit|Agent|Task";
const AFTER: &str = "^(Bash|PowerShell|Edit|MultiEdit|Write|ExitPlanMode|mcp__.*memkit__note)$";

const HOOKS: [Hook; 6] = [
    Hook { event: hook::SESSION_START, matcher: None, is_essential: true },
    Hook { event: hook::USER_PROMPT_SUBMIT, matcher: None, is_essential: true },
    Hook { event: hook::PRE_TOOL_USE, matcher: Some(BEFORE), is_essential: true },
    Hook { event: hook::POST_TOOL_USE, matcher: Some(AFTER), is_essential: false },
    Hook {
        event: hook::POST_TOOL_USE_FAILURE,
        matcher: Some("Bash|PowerShell"),
        is_essential: false,
    },
    Hook { event: hook::SUBAGENT_START, matcher: None, is_essential: false },
];

pub(super) fn wiring(env: &Env, reach: Reach) -> Wiring {
    let home = folders::home(env);
    let user_settings = home.join("settings.json");
    let (folder, instructions, personal_settings) = match reach {
        Reach::Project(root) => {
            (root.join(".claude"), root.join("CLAUDE.md"), root.join(".claude/settings.local.json"))
        }
        Reach::Local(root) => (
            root.join(".claude"),
            root.join("CLAUDE.local.md"),
            root.join(".claude/settings.local.json"),
        ),
        Reach::User => (home.clone(), home.join("CLAUDE.md"), user_settings.clone()),
    };

    Wiring {
        instructions,
        skills: folder.join("skills"),
        personal_settings,
        shared_settings: folder.join("settings.json"),
        user_settings,
        folder,
        hooks: &HOOKS,
        handler,
        permissions: Some(Permissions {
            list: ListPath { object: "permissions", key: "allow" },
            rule: |command| format!("Bash({command})"),
        }),
        memory_key: Some(MEMORY_KEY),
        off_key: Some("disableAllHooks"),
        plugins_key: Some("enabledPlugins"),
    }
}

fn handler(command: HookCommand) -> Value {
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
