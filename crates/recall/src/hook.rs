//! One hook payload in, one JSON object or nothing out.

use memkit_core::disk;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memkit_core::{Env, Problem, hash, text};
use memkit_pack::Project;
use memkit_store::activity::{self, Event, Occasion};
use memkit_store::{Conversations, Effort, Scope, Session, SessionFile, Store};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::briefing::{self, Start};
use crate::tool::{self, Call, Input};
use crate::{Answer, prompt, reminders};

/// How much unread transcript a session's start may index.
const CATCH_UP_BYTES: u64 = 16 << 20;
/// The same event within this many seconds comes from a hook that is installed twice.
const DOUBLED_WITHIN: i64 = 10;

#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    session_id: Option<String>,
    transcript_path: Option<PathBuf>,
    cwd: Option<PathBuf>,
    prompt_id: Option<String>,
    prompt: Option<String>,
    source: Option<String>,
    agent_id: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    tool_input: Option<Box<serde_json::value::RawValue>>,
}

/// What to print on standard output, and the problems that are news to this session.
pub fn respond(env: &Env, payload: &[u8]) -> Result<(Option<String>, Vec<Problem>)> {
    let payload = parse(payload)?;
    let occasion = match payload.hook_event_name.as_str() {
        "UserPromptSubmit"
            if payload
                .prompt
                .as_ref()
                .is_some_and(|prompt| !prompt.trim_start().starts_with("<task-notification>")) =>
        {
            Occasion::Prompt
        }
        "SessionStart" => Occasion::Start,
        "PreToolUse" => Occasion::Tool,
        _ => return Ok((None, Vec::new())),
    };
    let folder =
        payload.cwd.clone().or(env.launch.clone()).map_or_else(std::env::current_dir, Ok)?;
    let project = find_project(env, &folder);
    let (mut answer, mut state, is_new) = Store::with(env, &project, Scope::Live, |store| {
        // With no memory of any kind there is nothing to keep track of.
        let idle = occasion == Occasion::Tool && !project.exists && store.files().is_empty();
        let mut state = SessionFile::lock(env, payload.session_id.as_deref().filter(|_| !idle));
        let is_new = occasion == Occasion::Tool || claim(&mut state.session, &payload, env);
        let mut answer = match occasion {
            Occasion::Prompt => on_prompt(store, &mut state.session, &payload, is_new),
            Occasion::Start => on_start(store, &mut state.session, &payload, &folder, is_new),
            Occasion::Tool => on_tool(store, &mut state, &payload, &folder),
        };
        if occasion != Occasion::Tool {
            answer.problems.extend(store.problems());
        }
        (answer, state, is_new)
    });
    answer.problems.retain(|problem| state.session.told.insert(hash(problem.to_string())));
    state.save();
    let tokens = text::tokens(answer.context.as_deref().unwrap_or(""));
    if tokens > 0 || occasion == Occasion::Prompt && is_new && project.exists {
        activity::record(
            env,
            &project.root,
            &Event {
                day: env.today(),
                on: occasion,
                tokens,
                shown: answer.shown().map(|pick| activity::label(&pick.entry)).collect(),
            },
        );
    }
    if occasion == Occasion::Start && is_new {
        memkit_store::clean_up(env);
        Conversations::with(env, &project, Effort::AtMost(CATCH_UP_BYTES), |_| ());
    }
    Ok((output(&payload.hook_event_name, &answer, project.config.notify), answer.problems))
}

fn parse(payload: &[u8]) -> Result<Payload> {
    let json = disk::decode(payload);
    // The client cuts long text by UTF-16 units, which can leave half of an emoji.
    let whole = || {
        let mut parts = json.split("\\ud");
        parts
            .next()
            .into_iter()
            .map(str::to_owned)
            .chain(parts.map(|rest| format!("\\ufffd{}", rest.get(3..).unwrap_or(""))))
            .collect::<String>()
    };
    // The error's own text could quote the prompt, which must stay out of the log.
    let parsed = serde_json::from_str(&json).or_else(|error| {
        serde_json::from_str(&whole())
            .map_err(|_| anyhow::anyhow!("{:?} error at byte {}", error.classify(), error.column()))
    });
    parsed.context("the hook's input is not a hook payload")
}

/// The hook's folder follows Claude's `cd`, which may have left the project.
fn find_project(env: &Env, folder: &Path) -> Project {
    let project = Project::find(env, folder);
    match env.launch.as_deref().filter(|launch| !project.exists && *launch != folder) {
        Some(launch) => Project::find(env, launch),
        None => project,
    }
}

/// Whether this process is the first to see the event. A second one still answers, but finds that
/// everything has been shown.
fn claim(session: &mut Session, payload: &Payload, env: &Env) -> bool {
    let now = env.now.and_utc().timestamp();
    let key = hash(format!(
        "{:?}",
        (&payload.source, &payload.prompt_id, &payload.prompt.as_ref().map(hash))
    ));
    let (last, then) = std::mem::replace(&mut session.last_event, (key, now));
    last != key
        || (now - then).abs() > DOUBLED_WITHIN
        || payload.prompt.is_some() && payload.prompt_id.is_none()
}

fn on_prompt(store: &Store, session: &mut Session, payload: &Payload, is_new: bool) -> Answer {
    let text = payload.prompt.as_deref().unwrap_or("");
    session.prompts += u32::from(is_new);
    let mut answer = prompt::answer(store, session, text, payload.session_id.as_deref());
    if let Some(line) = reminders::due(store, session, text) {
        answer.context = Some(
            answer.context.map_or_else(|| line.clone(), |context| format!("{}\n{line}", context)),
        );
    }
    answer
}

fn on_start(
    store: &Store,
    session: &mut Session,
    payload: &Payload,
    folder: &Path,
    is_new: bool,
) -> Answer {
    let source = payload.source.as_deref().unwrap_or("startup");
    if is_new && !matches!(source, "resume" | "fork") {
        session.contexts.remove("");
    }
    let start = Start {
        source,
        launch: store.env.launch.as_deref().unwrap_or(folder),
        session: payload.session_id.as_deref(),
        transcript: payload.transcript_path.as_deref(),
    };
    briefing::answer(store, session, Some(&start))
}

fn on_tool(store: &Store, state: &mut SessionFile, payload: &Payload, folder: &Path) -> Answer {
    let input: Input = payload
        .tool_input
        .as_ref()
        .and_then(|input| serde_json::from_str(input.get()).ok())
        .unwrap_or_default();
    let agent = payload.agent_id.as_deref().unwrap_or("");
    let own_transcript = |main: &PathBuf| {
        if agent.is_empty() {
            main.clone()
        } else {
            main.with_extension("").join(format!("subagents/agent-{agent}.jsonl"))
        }
    };
    let call = Call {
        tool: payload.tool_name.as_deref().unwrap_or(""),
        input: &input,
        folder,
        id: payload.tool_use_id.as_deref().unwrap_or(""),
        agent,
        transcript: payload.transcript_path.as_ref().map(own_transcript),
        remembered: state.is_kept(),
    };
    tool::answer(store, &mut state.session, &call)
}

fn output(event: &str, answer: &Answer, notify: bool) -> Option<String> {
    let mut specific = Map::new();
    if let Some((decision, reason)) = &answer.decision {
        specific.extend([
            ("permissionDecision".into(), json!(decision)),
            ("permissionDecisionReason".into(), json!(reason)),
        ]);
    }
    specific.extend(
        answer.context.as_ref().map(|context| ("additionalContext".into(), json!(context))),
    );
    let mut notices = Vec::new();
    let names: Vec<String> = answer.shown().map(|pick| text::clip(&pick.name(), 60)).collect();
    if notify && !names.is_empty() && event != "SessionStart" {
        notices.push(text::clip(&format!("recalled {}", names.join(", ")), 300));
    }
    let hiding: Vec<&Problem> =
        answer.problems.iter().filter(|problem| problem.hides_memory).collect();
    notices.extend(hiding.iter().take(3).map(|problem| text::clip(&problem.to_string(), 300)));
    notices.extend(
        (hiding.len() > 3)
            .then(|| format!("{} more can't be read: run `memkit doctor`", hiding.len() - 3)),
    );
    let mut output = Map::new();
    if !specific.is_empty() {
        specific.shift_insert(0, "hookEventName".into(), json!(event));
        output.insert("hookSpecificOutput".into(), Value::Object(specific));
    }
    if !notices.is_empty() {
        output.insert(
            "systemMessage".into(),
            json!(text::inert(&text::one_line(&format!("memkit: {}", notices.join(" | "))))),
        );
    }
    (!output.is_empty()).then(|| Value::Object(output).to_string())
}
