//! Says in words what became of each entry that was considered, for `why`.

use memkit_agent::{Event, EventKind};
use memkit_core::{Env, Guard, Kind, ListKey, text};
use memkit_store::state::last_recall::{Explained, LastRecall};

use crate::answer::Answer;
use crate::pick::{Outcome, Pick, Reason};

/// The outcome of an entry that the agent got.
pub const SHOWN: &str = "shown";
/// What a recall was on, if it held back the end of a turn.
pub const TURN_END: &str = "the end of a turn";
/// The record of a recall has no more entries than this.
const MAX_RECORDED: usize = 20;
/// The words that matched are looked for in this much of an entry.
const SPELLED_UNITS: usize = 20_000;

pub fn explained(pick: &Pick) -> Explained {
    let entry = &pick.entry;
    let mut reason = pick.reason.to_string();
    if entry.is_tended_by_pass {
        reason += "; tended by a learning pass";
    }
    Explained {
        source: entry.id.path.clone(),
        line: entry.id.line(),
        id: entry.id.to_string(),
        kind: entry.kind,
        private: entry.is_private(),
        title: entry.title.clone(),
        score: if let Reason::Score { score, .. } = pick.reason { Some(score) } else { None },
        guard: guard(pick),
        outcome: outcome(pick).to_owned(),
        reason,
    }
}

/// The strongest guard that has a say. An entry's own guard has none in what a check brought up.
fn guard(pick: &Pick) -> Option<Guard> {
    let of_checks = pick.findings.iter().map(|(guard, _)| *guard).max();
    if let Reason::Check(_) = pick.reason {
        of_checks
    } else {
        of_checks.max(pick.entry.when.guard)
    }
}

fn outcome(pick: &Pick) -> &'static str {
    match pick.outcome {
        Outcome::Shown | Outcome::Wanted => SHOWN,
        Outcome::Named => "only named: no room",
        Outcome::NoRoom => "no room",
        Outcome::BelowGate => "below the gate",
        Outcome::Outranked => "outranked",
        Outcome::AlreadyShown => "already shown",
        Outcome::Loaded => "already loaded",
        Outcome::NotFor => "not for this",
    }
}

/// The record for `why --last`, if the answer recalled anything. Briefings don't count.
pub(crate) fn record(env: &Env, event: &Event, answer: &Answer) -> Option<LastRecall> {
    let on = match event.kind {
        EventKind::Start(_)
        | EventKind::SilentStart(_)
        | EventKind::SubagentStart
        | EventKind::End => return None,
        EventKind::Prompt(_) => "a prompt",
        EventKind::BeforeTool(_) => "a tool call",
        EventKind::AfterTool(_) => "the result of a tool call",
        EventKind::Delegate(_) => "a subagent's task",
        EventKind::Plan(_) => "a plan",
        EventKind::TurnEnd(_) => TURN_END,
    };
    answer.shown().next()?;
    let others = answer.picks.iter().filter(|pick| pick.outcome != Outcome::Shown);
    Some(LastRecall {
        time: env.now,
        on: on.to_owned(),
        tokens: answer.context.as_deref().map_or(0, text::tokens),
        decision: answer.verdict.as_ref().map(|verdict| <&str>::from(verdict).to_owned()),
        entries: answer.shown().chain(others).take(MAX_RECORDED).map(without_prompt).collect(),
    })
}

/// Explains `pick` without quoting a prompt: matched words are spelled as in the entry, and a
/// conversation's title, which is a prompt, is replaced.
fn without_prompt(pick: &Pick) -> Explained {
    let mut explained = explained(pick);
    let entry = &pick.entry;
    if let Reason::Score { score, needed, words } = &pick.reason {
        let content = [
            &entry.title,
            &entry.summary,
            &entry.when[ListKey::Cues].join(" "),
            &text::truncate(&entry.body, SPELLED_UNITS),
        ];
        let content = content.map(|part| text::fold(part)).join(" ");
        let words = words.iter().filter_map(|word| as_spelled_in(&content, word)).collect();
        explained.reason = Reason::Score { score: *score, needed: *needed, words }.to_string();
    }
    if entry.kind == Kind::Conversation {
        explained.title = pick.name();
    }
    explained
}

/// The longest start of `word` that `text` has: `migration` of `migrations`.
fn as_spelled_in(text: &str, word: &str) -> Option<String> {
    const MAX_SUFFIX_CHARS: usize = 4;
    let ends = word.char_indices().map(|(at, letter)| at + letter.len_utf8()).rev();
    let mut starts = ends.take(MAX_SUFFIX_CHARS + 1).map(|end| &word[..end]);
    starts.find(|start| start.len() * 2 > word.len() && text.contains(start)).map(str::to_owned)
}
