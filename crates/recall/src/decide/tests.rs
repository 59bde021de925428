//! Short sessions, played to `decide` with no process and no transcript.

use memkit_agent::transcript::PromptOutcome;
use memkit_agent::{Action, ToolCall, ToolResult};
use memkit_core::Env;
use memkit_pack::Project;
use memkit_store::Scope;

use super::*;

const NOTES: [(&str, &str); 5] = [
    ("kiln", "keywords: [kiln]"),
    ("brief", "always: true"),
    ("lint", "commands: [cargo clippy]"),
    ("push", "commands: [git push]\nguard: once"),
    ("drop", "commands: [dropdb]\nguard: ask"),
];

/// Each line is an event, then `=>` and what comes of it. A word in brackets before the event is
/// what the transcript tells.
#[track_caller]
fn check(agent: &str, script: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let env = Env::isolated(folder.path(), "2026-03-02T14:05:00".parse().unwrap());
    let root = folder.path().join("project");
    let notes = NOTES.map(|(name, keys)| {
        (format!("memory/{name}.md"), format!("---\n{keys}\n---\nOn {name}.\n"))
    });
    for (name, text) in notes
        .into_iter()
        .chain([".git/HEAD", "memory/MEMORY.md"].map(|name| (name.into(), String::new())))
    {
        std::fs::create_dir_all(root.join(&name).parent().unwrap()).unwrap();
        std::fs::write(root.join(name), text).unwrap();
    }
    let (project, agent) = (Project::find(&env, &root), memkit_agent::named(agent).unwrap());

    Store::with(&env, &project, Scope::Live, |store| {
        let mut session = Session::default();
        for (line, number) in script.iter().zip(1..) {
            let (written, expected) = line.split_once(" =>").unwrap();
            let (fact, written) = written.split_once("] ").unwrap_or(("", written));
            let (event, facts) = (
                event(written, number, &project),
                transcript_facts(fact.trim_start_matches('['), number),
            );
            let decision = decide(Exchange::new(store, session, agent, &event, &facts));
            assert_eq!(outcome(&decision), expected.trim(), "line {number} of {script:#?}");
            session = decision.session;
        }
    });
}

/// The line's `number` is the id of its call. `sub` makes it a subagent's, and `twin` gives it the
/// id of the line before, as a hook that is installed twice would.
fn event(written: &str, number: u64, project: &Project) -> Event {
    let (verb, rest) = written.split_once(' ').unwrap_or((written, ""));
    let call = || ToolCall {
        id: number.to_string(),
        actions: vec![Action::Run(rest.into())],
        ..ToolCall::default()
    };
    let kind = match verb {
        "sub" => return Event { subagent: Some("helper".into()), ..event(rest, number, project) },
        "twin" => return event(rest, number - 1, project),
        "start" => EventKind::Start(StartCause::Startup),
        "resume" => EventKind::Start(StartCause::Resume),
        "compact" => EventKind::Start(StartCause::Compact),
        "compact-silently" => EventKind::SilentStart(StartCause::Compact),
        "spawn" => EventKind::SubagentStart,
        "prompt" => EventKind::Prompt(rest.into()),
        "run" => EventKind::BeforeTool(call()),
        "ran" => EventKind::AfterTool(ToolResult {
            call: call(),
            output: String::new(),
            is_failure: false,
        }),
        _ => panic!("{written}"),
    };
    Event { turn: Some(number.to_string()), ..Event::new(kind, project.root.clone()) }
}

/// The transcript has 100 bytes for each line of the script.
fn transcript_facts(fact: &str, number: u64) -> TranscriptFacts {
    let mut facts = TranscriptFacts { length: Some(number * 100), ..TranscriptFacts::default() };
    match fact {
        "" => {}
        "unwritten" => facts.outcome = Some(PromptOutcome::Unknown),
        "waited" => (facts.outcome, facts.has_timed_out) = (Some(PromptOutcome::Unknown), true),
        "blocked" => facts.outcome = Some(PromptOutcome::Blocked { end: number * 100 }),
        "rewound" => {
            facts.outcome = Some(PromptOutcome::Continues { at: number * 100, after: 0 });
            facts.rewound_prompt = Some("the kiln".into());
        }
        "same reply" | "next reply" => {
            facts.same_reply =
                (1..number).map(|id| (id.to_string(), fact == "same reply")).collect();
        }
        _ => panic!("{fact}"),
    }
    facts
}

/// The verdict, the notes shown, and the questions for the transcript.
fn outcome(decision: &Decision) -> String {
    let mut words = Vec::from_iter(decision.answer.verdict.as_ref().map(<&str>::from));
    words.extend(decision.answer.shown().map(|pick| pick.entry.title.as_str()));
    words.extend(decision.questions.iter().map(|question| match question {
        Question::PromptOutcome => "outcome?",
        Question::SameReply { .. } => "reply?",
    }));
    words.join(" ")
}

#[test]
fn a_note_is_delivered_once_to_each_context() {
    for script in [
        &["prompt the kiln => kiln", "prompt kiln again =>", "prompt thanks =>"][..],
        &["prompt the kiln => kiln", "resume => brief", "prompt the kiln =>"],
        &["prompt the kiln => kiln", "compact => brief", "prompt the kiln => kiln"],
        &["start => brief", "resume =>", "sub spawn => brief", "sub spawn =>"],
        &["run cargo clippy => lint", "run cargo clippy =>", "sub run cargo clippy => lint"],
        &["start => brief", "twin start =>", "prompt the kiln => kiln", "twin prompt the kiln =>"],
    ] {
        check("claude", script);
    }
}

#[test]
fn what_the_agent_has_lost_is_delivered_again() {
    for script in [
        &["prompt the kiln => kiln", "[blocked] prompt the kiln => kiln"][..],
        &["prompt the kiln => kiln", "prompt the kiln =>", "[rewound] run ls => kiln"],
        &["prompt the kiln => kiln", "prompt the kiln =>", "[unwritten] run ls =>"],
    ] {
        check("claude", script);
    }
}

#[test]
fn a_retry_passes_once_the_transcript_shows_that_it_is_one() {
    for script in [
        &["run git push => deny push", "run git push => reply?"][..],
        &["run git push => deny push", "[next reply] run git push =>", "run git push =>"],
        &["run git push => deny push", "[same reply] run git push => deny push"],
        &["run git push => deny push", "twin run git push =>"],
        &["run git push => deny push", "sub run git push => deny push"],
        &[
            "prompt go =>",
            "run git push => deny push",
            "prompt go on =>",
            "[unwritten] run git push => outcome? reply?",
        ],
        &[
            "prompt go =>",
            "run git push => deny push",
            "prompt go on =>",
            "[waited] run git push => reply?",
        ],
        &[
            "prompt go =>",
            "run git push => deny push",
            "prompt go on =>",
            "[rewound] run git push => deny push",
        ],
    ] {
        check("claude", script);
    }
}

#[test]
fn the_hook_makes_up_for_what_a_client_lacks() {
    for (agent, script) in [
        ("claude", &["run dropdb shop => ask drop"][..]),
        ("codex", &["run dropdb shop => deny drop"]),
        ("claude", &["ran cargo clippy =>"]),
        ("gemini", &["run cargo clippy =>", "ran cargo clippy => lint"]),
        ("gemini", &["compact-silently =>", "prompt the kiln => kiln", "resume =>"]),
        ("copilot", &["run cargo clippy => lint", "resume => brief", "run cargo clippy => lint"]),
    ] {
        check(agent, script);
    }
}
