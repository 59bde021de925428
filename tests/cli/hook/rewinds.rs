//! What was shown comes again if the agent doesn't have it: after a rewind or a blocked prompt, and
//! where only a part of a note was shown.

use serde_json::{Value, json};

use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::{Reply, prompt_event, tool_event, with};
use crate::support::sandbox::{BACKUP_NOTE, MIGRATE, Sandbox, numbered_lines};

const TRANSCRIPT: &str = "transcript.jsonl";

/// A session whose transcript grows as the client's does: each prompt after its own hook.
struct Talk(Sandbox);

impl Talk {
    fn new() -> Self {
        let talk = Self(Sandbox::example());
        talk.0.write(TRANSCRIPT, "");
        talk.turn("first", "hello", "nothing");
        talk
    }

    fn send(&self, event: Value, id: &str) -> Reply {
        let transcript = self.0.root.join(TRANSCRIPT);
        self.0.hook(with(event, json!({"transcript_path": transcript, "prompt_id": id})))
    }

    fn record(&self, record: &Value) {
        self.0.append(TRANSCRIPT, &format!("{record}\n"));
    }

    /// The turn `id`, which goes on from the turn `after`.
    fn turn(&self, id: &str, prompt: &str, after: &str) -> Vec<String> {
        let reply = self.send(prompt_event(prompt), id);
        let (asked, message) = (format!("{id}-asked"), json!({"content": prompt}));
        self.record(&json!({
            "parentUuid": after, "type": "user", "promptId": id, "uuid": asked, "message": message,
        }));
        self.record(&json!({"parentUuid": asked, "type": "assistant", "uuid": id}));
        self.record(&json!({"type": "api-request-blob", "text": "bulk ".repeat(20_000)}));
        reply.entries()
    }
}

#[test]
fn a_note_stays_shown_while_the_conversation_goes_straight_on() {
    let talk = Talk::new();
    assert_eq!(talk.turn("a", MIGRATE, "first"), [BACKUP_NOTE]);
    talk.turn("b", "thanks", "a");
    assert!(talk.turn("c", MIGRATE, "b").is_empty());
}

#[test]
fn a_note_comes_again_after_a_rewind_past_it() {
    let talk = Talk::new();
    talk.turn("a", MIGRATE, "first");
    talk.turn("b", "thanks", "first");
    assert_eq!(talk.turn("c", MIGRATE, "b"), [BACKUP_NOTE]);
    assert!(talk.turn("d", MIGRATE, "c").is_empty());
}

#[test]
fn a_rewind_is_seen_through_the_clients_own_records_and_back_to_the_first_prompt() {
    let talk = Talk(Sandbox::example());
    talk.0.write(TRANSCRIPT, "");
    talk.send(prompt_event(MIGRATE), "a");
    talk.record(&json!({"parentUuid": null, "type": "attachment", "uuid": "start"}));
    talk.record(&json!({"parentUuid": "start", "type": "user", "promptId": "a", "uuid": "a"}));

    talk.record(&json!({"parentUuid": "start", "type": "attachment", "uuid": "resumed"}));
    talk.turn("b", "thanks", "resumed");
    assert_eq!(talk.turn("c", MIGRATE, "b"), [BACKUP_NOTE]);
}

#[test]
fn a_rewind_that_stops_short_of_a_note_leaves_it() {
    let talk = Talk::new();
    talk.turn("a", MIGRATE, "first");
    talk.turn("b", "thanks", "a");
    talk.turn("c", "ok", "a");
    assert!(talk.turn("d", MIGRATE, "c").is_empty());
}

#[test]
fn the_first_call_after_a_rewind_makes_up_for_its_prompt() {
    let talk = Talk::new();
    talk.turn("a", MIGRATE, "first");
    talk.turn("b", MIGRATE, "first");
    talk.0.write("memory/no.md", "---\ncommands: [rm]\nguard: deny\n---\nNever remove.");

    let run = |command| talk.send(tool_event("Bash", json!({"command": command})), "b");
    assert_eq!(run("rm a").decision(), Some("deny"));
    assert_eq!(run("ls").entries(), [BACKUP_NOTE]);
}

#[test]
fn a_note_comes_again_after_a_prompt_that_another_hook_blocked() {
    let talk = Talk::new();
    assert_eq!(talk.send(prompt_event(MIGRATE), "a").entries(), [BACKUP_NOTE]);
    talk.record(&json!({"type": "system", "uuid": "no", "preventContinuation": true}));
    assert_eq!(talk.turn("b", MIGRATE, "no"), [BACKUP_NOTE]);
}

#[test]
fn a_block_is_seen_though_it_was_written_down_before_the_hook_ran() {
    let talk = Talk::new();
    talk.record(&json!({"type": "system", "uuid": "no", "preventContinuation": true}));
    talk.send(prompt_event(MIGRATE), "a");

    assert_eq!(talk.send(prompt_event(MIGRATE), "b").entries(), [BACKUP_NOTE]);
    talk.send(prompt_event(MIGRATE), "c").assert_silent();
}

#[test]
fn a_guard_stops_a_call_again_once_its_refusal_is_rewound() {
    let talk = Talk::new();
    talk.0.write("memory/push.md", "---\ncommands: [git push]\nguard: once\n---\nLint first.");
    let push = |turn: &str| {
        let call = tool_event("Bash", json!({"command": "git push"}));
        talk.send(with(call, json!({"tool_use_id": turn})), turn)
    };

    talk.turn("a", "go", "first");
    assert_eq!(push("a").decision(), Some("deny"));
    talk.turn("b", "go", "first");
    assert_eq!(push("b").decision(), Some("deny"));
}

#[test]
fn a_due_item_is_no_cut_note_once_it_has_faded() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", "- [ ] Renew the heron certificate (due: 2026-01-01)\n");
    sandbox.write("memory/heron.md", "The heron certificate is in the vault.");
    for _ in 0..31 {
        sandbox.say("ok");
    }
    assert_lacks(sandbox.say("the heron certificate").context(), "Renew");
}

#[test]
fn another_passage_of_a_cut_note_can_still_come_but_none_twice() {
    let sandbox = Sandbox::new();
    let filler = numbered_lines(300, |n| format!("Line w{n}x says nothing."));
    let (rows, lock) = ("The kestrel importer drops rows.", "The heron exporter leaks its lock.");
    sandbox.write("memory/retro.md", format!("# Retro\n{filler}{rows}\n{filler}{lock}\n{filler}"));

    let first = sandbox.say("why does the kestrel importer drop rows?");
    assert_has(first.context(), rows);
    assert_lacks(first.context(), lock);

    let second = sandbox.say("why does the heron exporter leak its lock?");
    assert_has(second.context(), lock);
    assert_lacks(second.context(), rows);

    sandbox.say("the kestrel importer drops rows again").assert_silent();
    sandbox.say("the heron exporter leaks its lock again").assert_silent();
}
