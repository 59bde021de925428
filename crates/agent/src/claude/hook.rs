//! The JSON that Claude Code gives a hook, and the JSON that it takes back.

use memkit_core::Env;
use serde::Deserialize;

use super::folders;
use crate::event::{Event, EventKind, Task, ToolResult};
use crate::names::{self, POST_TOOL_USE, POST_TOOL_USE_FAILURE, PRE_TOOL_USE, USER_PROMPT_SUBMIT};
use crate::payload::{Payload, read};
use crate::reply::{self, Reply};
use crate::tool_call::ToolCall;

#[derive(Default, Deserialize)]
#[serde(default)]
struct CommandOutput {
    stdout: String,
    stderr: String,
}

#[derive(Default, Deserialize)]
struct PlanField {
    plan: Option<String>,
}

pub(super) fn decode(env: &Env, mut payload: Payload) -> Option<Event> {
    let kind = take_kind(&mut payload)?;
    // One more reply would replace the result that a program is waiting for.
    if matches!(kind, EventKind::TurnEnd(_)) && !is_attended(env) {
        return None;
    }
    let agent_type = if let EventKind::Delegate(task) = &kind {
        task.call.input["subagent_type"].as_str()
    } else {
        payload.agent_type.as_deref()
    };
    let has_instructions = !matches!(agent_type, Some("Explore" | "Plan"));

    let launch = env.folder_in("CLAUDE_PROJECT_DIR");
    payload.cwd = payload.cwd.or_else(|| launch.clone());
    let mut event = Event { has_instructions, ..payload.event(kind)? };
    event.launch = launch.unwrap_or(event.launch);

    // The payload always names the main transcript, even for a subagent's call.
    if let (Some(main), Some(id), EventKind::BeforeTool(_) | EventKind::AfterTool(_)) =
        (&event.transcript, &event.subagent, &event.kind)
    {
        event.transcript = Some(folders::of_subagents(main).join(format!("agent-{id}.jsonl")));
    }
    Some(event)
}

fn take_kind(payload: &mut Payload) -> Option<EventKind> {
    match payload.hook_event_name.as_str() {
        USER_PROMPT_SUBMIT => {
            let prompt = payload.prompt.take()?;
            // The client reports a finished background task as a prompt.
            if prompt.trim_start().starts_with("<task-notification>") {
                return failed_task(&prompt);
            }
            Some(EventKind::Prompt(prompt))
        }
        PRE_TOOL_USE => task(payload).map(EventKind::Delegate).or_else(|| payload.take_kind()),
        POST_TOOL_USE if payload.tool() == "ExitPlanMode" => {
            // The response has the plan as the user approved it, which may be after an edit.
            let plan = read::<PlanField>(&payload.tool_response).plan;
            plan.or_else(|| read::<PlanField>(&payload.tool_input).plan).map(EventKind::Plan)
        }
        POST_TOOL_USE | POST_TOOL_USE_FAILURE => Some(EventKind::AfterTool(result(payload))),
        _ => payload.take_kind(),
    }
}

/// The failure of a call that ran in the background, if `notification` tells of one.
fn failed_task(notification: &str) -> Option<EventKind> {
    let field = |name: &str| {
        let (_, rest) = notification.split_once(&format!("<{name}>"))?;
        Some(rest.split_once('<')?.0)
    };
    let call = ToolCall { id: field("tool-use-id")?.to_owned(), ..ToolCall::default() };
    let result = ToolResult { call, output: String::new(), is_failure: true };
    (field("status")? == "failed").then_some(EventKind::AfterTool(result))
}

/// The task of a call that starts a subagent. Older clients call that tool `Task`.
fn task(payload: &Payload) -> Option<Task> {
    if !matches!(payload.tool(), "Agent" | "Task") {
        return None;
    }
    let call = payload.call();
    Some(Task { text: call.input["prompt"].as_str()?.to_owned(), call })
}

/// The result of a tool call. A failed command's output is in the payload's `error`.
fn result(payload: &Payload) -> ToolResult {
    payload.result(|| {
        let CommandOutput { stdout, stderr } = read(&payload.tool_response);
        [stdout, stderr, read(&payload.error)].join("\n")
    })
}

/// Whether a person has started the client that runs this hook, and not a program.
pub(super) fn is_attended(env: &Env) -> bool {
    let entrypoint = env.variable("CLAUDE_CODE_ENTRYPOINT").unwrap_or_default();
    !entrypoint.to_string_lossy().starts_with("sdk-")
}

pub(super) fn encode(event: &Event, reply: &Reply) -> Option<String> {
    if let EventKind::TurnEnd(end) = &event.kind {
        // Any context makes the turn go on. So does a block, but that is shown as an error.
        let context = reply.held_back(end).map(str::to_owned);
        let reply = Reply { context, ..reply.for_the_user() };
        return reply::serialize(&reply.to_hook_json(names::STOP));
    }
    let name = match &event.kind {
        // A background task's failure came to the prompt's hook, which takes no answer for a tool.
        EventKind::AfterTool(result) if result.call.tool.is_empty() => return None,
        EventKind::AfterTool(result) if result.is_failure => POST_TOOL_USE_FAILURE,
        kind => names::of(kind),
    };
    let mut output = reply.to_hook_json(name);
    // Context would go to the parent, and only once the subagent has ended.
    if let (EventKind::Delegate(task), Some(context)) = (&event.kind, &reply.context) {
        let mut input = task.call.input.clone();
        input["prompt"] = format!("{}\n\n{context}", task.text).into();
        let for_the_model = output["hookSpecificOutput"].as_object_mut()?;
        for_the_model.shift_remove("additionalContext");
        for_the_model.insert("updatedInput".into(), input);
    }
    reply::serialize(&output)
}

#[cfg(test)]
mod tests;
