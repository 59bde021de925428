//! Plays a client: sends its events to the command that `init` has installed, and reads the answer
//! only where the real one looks.

use std::cell::Cell;

use serde_json::{Value, json};

use crate::support::output::{Output, assert_lacks};
use crate::support::reply::with;
use crate::support::sandbox::{HOOK, Sandbox};

pub(super) const AGENTS: [&str; 5] = ["codex", "gemini", "opencode", "copilot", "cursor"];
const SHELLS: [&str; 5] = ["Bash", "run_shell_command", "bash", "Bash", "Shell"];

pub(super) fn settings_of(agent: &str) -> &'static str {
    match agent {
        "codex" => ".codex/hooks.json",
        "gemini" => ".gemini/settings.json",
        "opencode" => ".opencode/plugins/memkit.js",
        "copilot" => ".github/hooks/memkit.json",
        _ => ".cursor/hooks.json",
    }
}

#[cfg(unix)]
pub(super) fn for_each(agents: &[&'static str], test: impl Fn(&Client, &str)) {
    for agent in agents {
        println!("in {agent}");
        let sandbox = Sandbox::example();
        sandbox.ok(&format!("init --agent {agent}"));
        test(&Client::of(&sandbox, agent), agent);
    }
}

pub(super) struct Client<'a> {
    pub(super) sandbox: &'a Sandbox,
    agent: &'static str,
    events: Cell<u32>,
}

/// What reaches the model.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Heard {
    pub(super) context: String,
    pub(super) refusal: String,
    pub(super) is_asked: bool,
    /// The message with which the turn goes on.
    pub(super) sequel: String,
}

#[cfg_attr(not(unix), allow(dead_code))]
impl<'a> Client<'a> {
    pub(super) fn of(sandbox: &'a Sandbox, agent: &'static str) -> Self {
        Self { sandbox, agent, events: Cell::new(0) }
    }

    pub(super) fn start(&self, source: &str) -> String {
        self.send(&self.payload("SessionStart", json!({"source": source}))).context
    }

    pub(super) fn say(&self, prompt: &str) -> String {
        self.send(&self.payload("UserPromptSubmit", json!({"prompt": prompt}))).context
    }

    pub(super) fn compact(&self) -> String {
        match self.agent {
            "codex" | "opencode" => self.start("compact"),
            _ => self.send(&self.payload("PreCompact", json!({"trigger": "manual"}))).context,
        }
    }

    pub(super) fn run(&self, command: &str) -> Heard {
        self.call(self.pick(SHELLS), json!({"command": command}))
    }

    /// Runs `command`, which exits with `status`.
    pub(super) fn run_with_status(&self, command: &str, status: u8) -> Heard {
        let call = json!({"tool_name": self.pick(SHELLS), "tool_input": {"command": command}});
        let result = match self.agent {
            "codex" => {
                let status = if status == 0 { "completed" } else { "failed" };
                let item = json!({"payload": {"item": {"id": "exec-1", "status": status}}});
                let transcript = self.sandbox.home.join("rollout-1.jsonl");
                self.sandbox.write(&transcript, format!("{item}\n"));
                json!({"tool_use_id": "exec-1", "transcript_path": transcript, "tool_response": "bad"})
            }
            "gemini" => {
                let text = format!("Output: bad\nExit Code: {status}\nProcess Group PGID: 7");
                json!({"tool_response": {"llmContent": text}})
            }
            "copilot" => {
                let text = format!("bad\n<shellId: 1 completed with exit code {status}>");
                json!({"tool_result": {"text_result_for_llm": text}})
            }
            "cursor" => json!({"tool_output": json!({"exitCode": status}).to_string()}),
            "opencode" if status != 0 => json!({"hook_event_name": "PostToolUseFailure"}),
            _ => json!({"tool_response": "bad"}),
        };
        self.send(&self.payload("PreToolUse", call.clone()));
        self.send(&self.payload("PostToolUse", with(call, result)))
    }

    /// The event at the end of a turn that hooks have made go on so many `times`.
    pub(super) fn turn_end(&self, reply: &str, times: u8) -> Value {
        let fields = match self.agent {
            "cursor" => json!({"status": "completed", "loop_count": times}),
            "copilot" => json!({"stop_hook_active": times > 0}),
            "gemini" => json!({"stop_hook_active": times > 0, "prompt_response": reply}),
            _ => json!({"stop_hook_active": times > 0, "last_assistant_message": reply}),
        };
        self.payload("Stop", fields)
    }

    /// By a patch, where the client has those.
    pub(super) fn change(&self, path: &str) -> Heard {
        let patch =
            format!("*** Begin Patch\n*** Add File: a\n+a\n*** Delete File: {path}\n*** End Patch");
        match self.agent {
            "codex" => self.call("apply_patch", json!({"command": patch})),
            "gemini" => self.call("write_file", json!({"file_path": path, "content": ""})),
            "opencode" => self.call("apply_patch", json!({"patchText": patch})),
            "copilot" => self.call("Edit", json!(patch)),
            _ => self.call("Delete", json!({"file_path": path})),
        }
    }

    pub(super) fn call(&self, tool: &str, input: Value) -> Heard {
        let call = json!({"tool_name": tool, "tool_input": input});
        let mut heard = self.send(&self.payload("PreToolUse", call.clone()));
        if !matches!(self.agent, "codex" | "copilot") {
            heard.context.clear();
        }
        if heard.refusal.is_empty() {
            heard.context += &self.send(&self.payload("PostToolUse", call)).context;
        }
        heard
    }

    /// `event` has the default agent's name for it.
    pub(super) fn payload(&self, event: &str, fields: Value) -> Value {
        let (for_gemini, for_cursor) = match event {
            "SessionStart" => (event, "sessionStart"),
            "UserPromptSubmit" => ("BeforeAgent", "beforeSubmitPrompt"),
            "PreToolUse" => ("BeforeTool", "preToolUse"),
            "PostToolUse" => ("AfterTool", "postToolUse"),
            "PostToolUseFailure" => ("AfterTool", "postToolUseFailure"),
            "Stop" => ("AfterAgent", "stop"),
            _ => ("PreCompress", "preCompact"),
        };
        let number = self.events.replace(self.events.get() + 1).to_string();
        let root = &self.sandbox.root;
        let own = match self.agent {
            "codex" => json!({"cwd": root, "turn_id": number, "tool_use_id": number}),
            "opencode" => json!({"cwd": root, "prompt_id": number, "tool_use_id": number}),
            "cursor" => json!({
                "cursor_version": "3.20", "workspace_roots": [root], "transcript_path": null,
                "conversation_id": "one", "generation_id": number, "tool_use_id": number,
            }),
            _ => json!({"cwd": root, "timestamp": format!("2026-05-20T10:00:00.{number:0>3}Z")}),
        };
        let name = self.pick([event, for_gemini, event, event, for_cursor]);
        with(with(json!({"hook_event_name": name, "session_id": self.agent}), own), fields)
    }

    pub(super) fn send(&self, payload: &Value) -> Heard {
        let mut command = self.sandbox.command(if self.agent == "opencode" { HOOK } else { "sh" });
        if self.agent == "opencode" {
            command.args(["--agent", "opencode"]);
        } else {
            command.args(["-c", &self.line()]);
        }
        self.read(Output::of(command, payload.to_string()))
    }

    /// As it does when it runs the default agent's hook.
    pub(super) fn send_unnamed(&self, payload: &Value) -> Heard {
        self.read(Output::of(self.sandbox.command(HOOK), payload.to_string()))
    }

    /// The installed shell line.
    pub(super) fn line(&self) -> String {
        let settings = self.sandbox.read_json(settings_of(self.agent));
        let group = &settings["hooks"].as_object().unwrap().values().next().unwrap()[0];
        group["command"].as_str().or(group["hooks"][0]["command"].as_str()).unwrap().to_owned()
    }

    fn read(&self, output: Output) -> Heard {
        assert_lacks(&output.err, "memkit:");
        let answer: Value = output
            .ok()
            .lines()
            .last()
            .map_or(Value::Null, |line| serde_json::from_str(line).unwrap());
        let nested = &answer["hookSpecificOutput"];
        assert!(self.agent != "codex" || nested["hookEventName"] != "PostToolUseFailure");
        let context = match self.agent {
            "copilot" if nested["hookEventName"] != "PreToolUse" => &answer["additionalContext"],
            "cursor" => &answer["additional_context"],
            _ => &nested["additionalContext"],
        };
        let (decision, reason) = match self.agent {
            "gemini" => (&answer["decision"], &answer["reason"]),
            "cursor" => (&answer["permission"], &answer["user_message"]),
            _ => (&nested["permissionDecision"], &nested["permissionDecisionReason"]),
        };
        let sequel = match self.agent {
            "cursor" => answer["followup_message"].as_str(),
            _ => answer["reason"].as_str().filter(|_| answer["decision"] == "block"),
        };
        Heard {
            sequel: sequel.unwrap_or("").to_owned(),
            context: context.as_str().unwrap_or("").to_owned(),
            refusal: reason.as_str().filter(|_| decision == "deny").unwrap_or("").to_owned(),
            is_asked: decision == "ask",
        }
    }

    pub(super) fn pick<'n>(&self, names: [&'n str; 5]) -> &'n str {
        names[AGENTS.iter().position(|agent| *agent == self.agent).unwrap()]
    }
}
