//! Claude Code's names for the events of a hook, which most clients have taken over.

use crate::event::EventKind;

pub(crate) const SESSION_START: &str = "SessionStart";
pub(crate) const SESSION_END: &str = "SessionEnd";
pub(crate) const USER_PROMPT_SUBMIT: &str = "UserPromptSubmit";
pub(crate) const PRE_TOOL_USE: &str = "PreToolUse";
pub(crate) const POST_TOOL_USE: &str = "PostToolUse";
pub(crate) const POST_TOOL_USE_FAILURE: &str = "PostToolUseFailure";
pub(crate) const SUBAGENT_START: &str = "SubagentStart";
pub(crate) const STOP: &str = "Stop";
pub(crate) const PRE_COMPACT: &str = "PreCompact";

pub(crate) fn of(kind: &EventKind) -> &'static str {
    match kind {
        EventKind::Start(_) | EventKind::SilentStart(_) => SESSION_START,
        EventKind::Prompt(_) => USER_PROMPT_SUBMIT,
        EventKind::BeforeTool(_) | EventKind::Delegate(_) => PRE_TOOL_USE,
        EventKind::AfterTool(_) | EventKind::Plan(_) => POST_TOOL_USE,
        EventKind::SubagentStart => SUBAGENT_START,
        EventKind::TurnEnd(_) => STOP,
        EventKind::End => SESSION_END,
    }
}
