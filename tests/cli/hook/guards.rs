//! Guards ask about a tool call or refuse it. They never allow one.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::reply::{Reply, tool_event, with};
use crate::support::sandbox::Sandbox;
use crate::support::scene::Scene;

fn guarded(guard: &str) -> Scene {
    let scene = Scene::brief(Sandbox::new());
    let front_matter = format!("paths: ['*.lock']\ncommands: [git push]\nguard: {guard}");
    scene.write("memory/a.md", format!("---\n{front_matter}\n---\nAsk Kim first."));
    scene
}

#[test]
fn ask_gives_the_note_as_its_reason() {
    assert_snapshot!(guarded("ask").tool_call("Bash", json!({"command": "git -C x push"})), @r#"
    Bash: {"command":"git -C x push"}
    [ask]
    memkit: memory/a.md guards this call: Ask Kim first.
    <memory>…
    <entry source="memory/a.md" line="1" kind="note">
    Ask Kim first.
    </entry>
    </memory>
    [to the user] memkit: recalled "a"
    "#);
}

#[test]
fn ask_and_deny_hold_every_time() {
    for guard in ["ask", "deny"] {
        let scene = guarded(guard);
        for _ in 0..2 {
            assert_eq!(scene.bash("git -C x push").decision(), Some(guard));
            assert_eq!(scene.file_tool("Write", "a/b.lock").decision(), Some(guard));
        }
    }
}

#[test]
fn reading_a_guarded_file_is_not_stopped() {
    for guard in ["ask", "deny"] {
        assert_eq!(guarded(guard).file_tool("Read", "a/b.lock").decision(), None);
    }
}

#[test]
fn naming_a_guarded_command_is_not_stopped() {
    guarded("deny").bash("echo git push").assert_silent();
}

#[test]
fn why_says_that_a_call_would_be_refused() {
    assert_snapshot!(guarded("once").memkit("why --command 'git push -f'"), @r"
    $ memkit why --command 'git push -f'
    shown           memory/a.md  a
                    command `git push`; guard: once
    The call would be refused, with the note as the reason.
    ");
}

/// The record of a tool call that the model made in its message `message`.
fn call_record(message: &str, call: &str) -> Value {
    let content = json!([{"type": "tool_use", "id": call}]);
    json!({"type": "assistant", "message": {"id": message, "content": content}})
}

/// A `once` guard, in a session whose first message has the calls `t1` and `t2`, and its next `t3`.
fn guarded_once() -> Scene {
    let scene = guarded("once");
    let records = [call_record("m1", "t1"), call_record("m1", "t2"), call_record("m2", "t3")];
    scene.write(scene.home.join("one.jsonl"), records.map(|call| format!("{call}\n")).concat());
    scene
}

fn push(sandbox: &Sandbox, call: &str) -> Reply {
    let ids = json!({"tool_use_id": call, "transcript_path": sandbox.home.join("one.jsonl")});
    sandbox.hook(with(tool_event("Bash", json!({"command": "git push"})), ids))
}

#[test]
fn once_lets_a_retry_through_but_not_a_second_call_of_the_same_message() {
    let scene = guarded_once();
    assert_eq!(push(&scene, "t1").decision(), Some("deny"));
    assert_eq!(push(&scene, "t2").decision(), Some("deny"));
    push(&scene, "t3").assert_silent();
    push(&scene, "t4").assert_silent();
}

#[test]
fn a_hook_installed_twice_refuses_a_call_once() {
    let scene = guarded_once();
    assert_eq!(push(&scene, "t1").decision(), Some("deny"));
    push(&scene, "t1").assert_silent();
    // The second hook's turn did not count as the retry.
    assert_eq!(push(&scene, "t2").decision(), Some("deny"));
}

#[test]
fn once_stops_a_call_again_after_a_compaction() {
    let scene = guarded_once();
    push(&scene, "t1");
    push(&scene, "t3").assert_silent();

    scene.start("compact");
    assert_eq!(push(&scene, "t4").decision(), Some("deny"));
}

/// With no state, a retry can't be told from a first call.
#[test]
fn once_asks_the_user_when_there_is_nowhere_to_write() {
    let sandbox = Sandbox::example();
    sandbox.write(sandbox.home.join("memkit"), "a file where the folder should be");
    assert_eq!(sandbox.bash("git push -f").decision(), Some("ask"));
}
