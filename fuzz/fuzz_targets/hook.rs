//! The hook, given any bytes as its payload, as a prompt, a command, a path and a transcript.
#![no_main]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memkit_agent::{Action, Event, EventKind, StartCause, TextEdit};
use memkit_core::{Env, text};
use tempfile::TempDir;

const NOTE: &str = "---\ncommands: [git push -f]\npaths: [src/**]\nkeywords: [alter table]\n\
    checks: [{at: [{run: '*', has: '#\\d'}, {edit: '*', has: any}, {read: a}]}]\n---\n\
    Mind the notification.";

static SCRATCH: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
static PROJECT: LazyLock<PathBuf> = LazyLock::new(|| project_in(SCRATCH.path()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let env = Env::isolated(SCRATCH.path(), Default::default());
    let agent = memkit_agent::ALL[bytes.len() / 4 % memkit_agent::ALL.len()];
    let transcript = SCRATCH.path().join("one.jsonl");
    fs::write(&transcript, bytes).unwrap();

    let mut kinds = vec![kind_of(bytes)];
    kinds.extend(
        memkit_agent::receive(&env, Some(agent), bytes).ok().flatten().map(|(_, event)| event.kind),
    );
    for kind in kinds {
        let event =
            Event { transcript: Some(transcript.clone()), ..Event::new(kind, PROJECT.clone()) };
        let reply =
            memkit_recall::respond(&env, agent, &event, memkit_recall::Installed::ForAnother).reply;
        agent.encode(&event, &reply);
        let size = reply.context.as_deref().map_or(0, text::utf16_len);
        assert!(size <= event.room);
    }
});

fn kind_of(bytes: &[u8]) -> EventKind {
    let words = String::from_utf8_lossy(bytes).into_owned();
    match bytes.len() % 4 {
        0 => EventKind::Prompt(words),
        1 => EventKind::before(Action::Run(words)),
        2 => EventKind::before(Action::Change { path: words.into(), edit: TextEdit::default() }),
        _ => EventKind::Start(StartCause::Compact),
    }
}

fn project_in(scratch: &Path) -> PathBuf {
    let project = scratch.join("project");
    fs::create_dir_all(project.join("memory")).unwrap();
    fs::write(project.join("memory/MEMORY.md"), "- [Push](push.md) — 数据库 migration\n").unwrap();
    fs::write(project.join("memory/push.md"), NOTE).unwrap();
    fs::write(project.join("WAITING.md"), "- When we touch the export, add VAT.\n").unwrap();
    project
}
