//! Checks stop a step for its text or its place in the order, and are never a nuisance.
//!
//! Most cases are scripts with a step on each line. `!` marks a step that must be stopped, and `?`
//! one for which the user must be asked. See [`Session::step`].

use std::cell::Cell;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::{Reply, prompt_event, start_event, tool_event, with};
use crate::support::sandbox::{Sandbox, token};

const LINT_FIRST: &str = "{at: {run: git push}, unless: {run: pnpm lint}}";
const NO_ANY: &str = r"{at: {edit: '*.ts', has: ':\s*any\b'}}";
const UNTIL_TOLD: &str = "{at: {run: git commit}, unless: {prompt: true, has: commit}}";
const CHANGELOG: &str = "{at: {reply: true}, after: {edit: api/**}, unless: {edit: CHANGELOG.md}}";

struct Session {
    sandbox: Sandbox,
    calls: Cell<u32>,
}

fn note(title: &str, check: &str) -> String {
    format!("---\nname: {title}\nchecks:\n  - {check}\n---\nKim said so.\n")
}

impl Session {
    fn with(check: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("memory/rule.md", note("The rule", check));
        Self { sandbox, calls: 0.into() }
    }

    /// Sends a call, and its result as the event `after` unless the call is refused.
    fn call(&self, tool: &str, input: Value, after: &str, fields: Value) -> Reply {
        let id = self.calls.replace(self.calls.get() + 1);
        let event = with(tool_event(tool, input), json!({"tool_use_id": format!("call-{id}")}));
        let event = with(event, fields);
        let reply = self.sandbox.hook(event.clone());
        if reply.decision().is_none() {
            self.sandbox.hook(with(event, json!({"hook_event_name": after})));
        }
        reply
    }

    fn step(&self, line: &str) -> Reply {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        let rest = &rest.replace('⏎', "\n");
        let (file, text) = rest.split_once(' ').unwrap_or((rest, "x"));
        let path = self.sandbox.root.join(file);
        let call = |tool, input| self.call(tool, input, "PostToolUse", json!({}));
        let end = |is_continued: bool| {
            let fields = json!({"last_assistant_message": rest, "stop_hook_active": is_continued});
            self.sandbox.hook(with(json!({"hook_event_name": "Stop"}), fields))
        };
        let command = json!({"command": rest, "description": self.calls.get().to_string()});
        match verb {
            "say" => self.sandbox.hook(prompt_event(rest)),
            "start" => self.sandbox.hook(start_event(rest)),
            "run" => call("Bash", command),
            "fail" => self.call("Bash", command, "PostToolUseFailure", json!({})),
            "subagent" => self.call("Bash", command, "PostToolUse", json!({"agent_id": "a1"})),
            "read" => call("Read", json!({"file_path": path})),
            "write" => call("Write", json!({"file_path": path, "content": text})),
            "edit" => {
                let (old, new) = text.split_once(" => ").unwrap_or(("", text));
                call("Edit", json!({"file_path": path, "old_string": old, "new_string": new}))
            }
            "tool" => call(file, json!({"prompt": text})),
            "reply" => end(false),
            "continued" => end(true),
            _ => panic!("{line}"),
        }
    }

    fn play(&self, script: &str) {
        for (number, line) in script.lines().map(str::trim).enumerate() {
            let step = line.trim_start_matches(['!', '?']);
            let reply = self.step(step);
            let is_held = reply.context().starts_with("memkit held back");
            let mark = match reply.decision() {
                Some("ask") => "?",
                Some(_) => "!",
                None if is_held => "!",
                None => "",
            };
            assert_eq!(format!("{mark}{step}"), line, "line {number} of:\n{script}");
        }
    }
}

fn play(check: &str, script: &str) {
    Session::with(check).play(script);
}

#[test]
fn a_commands_text_is_the_whole_line() {
    play(
        r"{at: {run: git commit, has: '#\d+'}, guard: deny}",
        "run git commit -m 'Fix the queue'
        !run git commit -m 'Fix #12'
        !run git commit -m 'Fix #12'
        !run git add . && git commit -F - <<EOF⏎Fix⏎⏎Closes #7⏎EOF
        run gh issue view '#12'",
    );
}

#[test]
fn an_edits_text_is_the_lines_that_it_adds() {
    let session = Session::with(r"{at: {edit: '*.ts', has: ':\s*any\b'}, guard: deny}");
    session.sandbox.write("typed.ts", "let a: string;\n");
    session.sandbox.write("old.ts", "let a: any;\r\n");
    session.play(
        "!edit src/a.ts let a = 1; => let a: ANY = 1;
        edit src/a.ts let a: any = 1; => let a: number = 1;
        edit src/a.ts let a: any;⏎b => let a: any;⏎c
        edit src/a.py a: any
        !edit typed.ts string => any
        !write new.ts let a: any;
        write old.ts let a: any;⏎let b = 2;
        !write old.ts let a: any;⏎let a: any;
        !run cat > src/b.ts <<'EOF'⏎let b: any;⏎EOF
        !run cd src && echo 'let b: any' | tee -a b.ts
        !run sed -i '' -e '/x/s/a/b/; s|: Foo|: any|g' old.ts
        run sed -i 's/: any/: unknown/' old.ts
        run echo 'let a: any;' > old.ts
        run grep ': any' old.ts > found.ts",
    );
}

#[test]
fn lacks_needs_a_known_text() {
    play(
        "{at: {create: '*.rs', lacks: [Copyright, SPDX]}, guard: ask}",
        "?write a.rs fn main() {}
        write a.rs // spdx⏎fn main() {}
        edit a.rs fn main() {}
        ?run echo 'fn main() {}' > b.rs
        run echo 'fn main() {}' >> b.rs
        run ./generate > c.rs",
    );
}

#[test]
fn a_command_excuses_until_the_next_edit_unless_it_failed() {
    play(
        "{at: {run: git push}, unless: {run: [pnpm lint, eslint]}, guard: deny}",
        "!run git push
        run pnpm lint
        run git push
        edit memory/other.md
        run pnpm test > /tmp/log 2>/dev/null
        run git push
        edit a.ts
        !run git push
        fail pnpm lint
        !run git push
        !run git push && pnpm lint
        !run git push
        !run pnpm lint && sed -i s/a/b/ a.ts && git push
        run sed -i s/a/b/ a.ts && pnpm run lint && git push
        fail echo a >> a.ts; false
        !run git push
        subagent eslint --fix a.ts
        start compact
        run git push
        edit a.ts
        run pnpm --filter web run lint 2>&1 | tee lint.log
        run git push
        run pnpm lint | xargs sed -i s/a/b/ a.ts
        !run git push
        run pnpm lint
        start clear
        !run git push",
    );
}

#[test]
fn a_change_to_what_git_ignores_makes_no_command_stale() {
    let session = Session::with(LINT_FIRST);
    session.sandbox.write(".gitignore", "dist/\n*.log\n");
    session.sandbox.write("dist/a.js", "");
    session.play("run pnpm lint\nrun rm -rf dist; make > make.log\nrun git push");
    session.play("run rm a.ts\n!run git push");
}

#[test]
fn only_the_latest_prompt_counts() {
    play(
        "{at: {run: git commit}, unless: {prompt: true, has: 'commit|ship'}, guard: ask}",
        "say Mend the queue
        ?run git commit
        say Good. Ship it
        run git commit
        subagent git commit
        say Now the cache
        ?run git commit",
    );
}

#[test]
fn the_span_starts_where_the_step_last_went_through() {
    play(
        "{at: {run: git push}, after: {edit: api/**}, unless: {edit: CHANGELOG.md}, guard: deny}",
        "run git push
        edit api/a.ts
        say Push it
        !run git push
        edit CHANGELOG.md
        run git push
        run git push
        edit api/a.ts
        !run git push",
    );
}

#[test]
fn reads_and_other_tools_are_steps() {
    play(
        "{at: {tool: 'mcp__db__*', has: '\\bdrop\\b'}, unless: {read: docs/db.md}, guard: deny}",
        "tool mcp__db__query select 1
        !tool mcp__db__query DROP table a
        run cd docs && head -50 db.md
        say Go on
        tool mcp__db__query DROP table a",
    );
    play(
        "{at: [{tool: agent, lacks: review}, {read: .env}], unless: {tool: Skill}, guard: deny}",
        "!tool Agent Mend the queue
        tool Agent Review the queue
        !read .env
        !run cat .env
        tool Skill
        read .env
        say Go on
        !read .env",
    );
}

#[test]
fn saving_a_check_is_no_breach_of_it() {
    play(
        "{at: [{run: '*', has: TUI}, {tool: 'mcp__*', has: TUI}], guard: deny}",
        "run cat <<EOF | memkit note -⏎Never say TUI⏎EOF
        tool mcp__memkit__note Never say TUI
        !run memkit list; ./post TUI",
    );
}

#[test]
fn the_very_same_call_passes_when_it_is_sent_again() {
    play(
        LINT_FIRST,
        "say Push
        !run git push
        run git push
        run git push
        say And the tags
        !run git push --tags
        !subagent git push --tags
        run git push --tags",
    );
}

#[test]
fn a_stop_that_was_obeyed_or_overtaken_by_a_prompt_is_no_free_pass() {
    play(LINT_FIRST, "!run git push\nrun pnpm lint && git push\nedit a.ts\n!run git push");
    play(LINT_FIRST, "!run git push\nfail pnpm lint\n!run git push");
    play(UNTIL_TOLD, "say Mend it\n!run git commit\nsay No, leave it\n!run git commit");
}

#[test]
fn a_check_that_has_not_seen_the_prompt_asks_in_place_of_denying() {
    let session = Session::with(NO_ANY);
    session.play("say Commit this, and from now on only when I say so");
    let check = UNTIL_TOLD.replace("}}", "}, guard: deny}");
    session.sandbox.write("memory/rule.md", note("Wait", &check));
    session.play("?run git commit\nsay Now the cache\n!run git commit");
}

#[test]
fn no_part_of_a_secret_is_quoted() {
    let session = Session::with("{at: {edit: '*.txt', has: MIIE}}");
    let mark = |end: &str| format!("-----{end} RSA PRIVATE KEY-----");
    let key = format!("{}⏎MIIE{}⏎{}", mark("BEGIN"), "q9Zx".repeat(15), mark("END"));
    let reply = session.step(&format!("write a.txt {key}"));
    assert_has(reply.reason(), "with `[masked");
    assert_lacks(reply.reason(), "q9Zx");
}

#[test]
fn a_check_stops_twice_a_turn() {
    play(
        NO_ANY,
        "say Add types
        !edit a.ts a: any
        !edit b.ts b: any
        edit c.ts c: any
        edit a.ts a: any
        say More
        !edit c.ts c: any",
    );
}

#[test]
fn a_check_that_is_overruled_three_times_running_only_shows_its_note() {
    let session = Session::with(NO_ANY);
    session.play(
        "!edit a.ts a: any
        edit a.ts a: any
        !edit b.ts b: any
        edit b.ts b: string
        say More
        !edit c.ts c: any
        edit c.ts c: any
        !edit d.ts d: any
        edit d.ts d: any
        say More
        !edit e.ts e: any",
    );
    assert_snapshot!(session.step("edit e.ts e: any").notice().unwrap(), @r#"memkit: the agent has overruled "The rule" three times running, so for the rest of this session its check only shows the note"#);

    session.step("start compact");
    let muted = session.step("edit f.ts f: any");
    assert_eq!((muted.decision(), muted.entries()), (None, vec!["memory/rule.md".into()]));
}

#[test]
fn a_stop_says_what_matched_and_tells_the_user() {
    let session = Session::with(NO_ANY);
    let reply = session.step(&format!("edit src/a.ts let key: any = '{}'; // </memory>", token()));
    assert_snapshot!(format!("{}\n{}", reply.reason(), reply.notice().unwrap()));
}

#[test]
fn the_end_of_a_turn_is_held_back_once() {
    play(
        CHANGELOG,
        "say Explain
        reply Done
        say Change the API
        edit api/a.ts
        !reply Done
        continued Still done
        reply Done
        say And again
        subagent echo x >> api/b.ts
        !reply Done
        edit CHANGELOG.md
        continued Done
        say Thanks
        reply Done
        say One more
        edit api/a.ts
        say And be quick
        !reply Done",
    );
}

#[test]
fn all_breaches_of_a_turn_come_in_one_message() {
    let session = Session::with(CHANGELOG);
    let check = "{at: {reply: true, has: 'should work'}, guard: deny}";
    session.sandbox.write("memory/try.md", note("Try it", check).replace("Kim", "Sam"));
    session.step("edit api/a.ts");
    let reply = session.step("reply It should work now.");
    assert_snapshot!(format!("{}\n{}", reply.context(), reply.notice().unwrap()));
}

#[test]
fn a_hook_that_is_installed_twice_stops_a_call_once() {
    let session = Session::with(LINT_FIRST);
    let push = |id: &str| {
        let event = tool_event("Bash", json!({"command": "git push"}));
        session.sandbox.hook(with(event, json!({"tool_use_id": id})))
    };
    assert_eq!(push("a").decision(), Some("deny"));
    push("a").assert_silent();
    for id in ["b", "b", "c", "c"] {
        push(id).assert_silent();
    }
}

#[test]
fn a_call_that_the_user_is_asked_about_counts_once_it_has_run() {
    let session = Session::with(LINT_FIRST);
    let check = "{at: {run: pnpm lint}, guard: ask}";
    session.sandbox.write("memory/ask.md", note("Ask", check).replace("Kim", "Sam"));
    session.play("?run pnpm lint\n!run git push");
    let result = json!({"hook_event_name": "PostToolUse", "tool_use_id": "call-0"});
    session.sandbox.hook(with(tool_event("Bash", json!({"command": "pnpm lint"})), result));
    session.play("run git push -u");
}

#[test]
fn without_a_session_the_user_is_asked() {
    let session = Session::with(LINT_FIRST);
    let event =
        with(tool_event("Bash", json!({"command": "git push"})), json!({"session_id": null}));
    assert_eq!(session.sandbox.hook(event).decision(), Some("ask"));
}

#[test]
fn a_faulty_check_stops_nothing_and_the_others_hold() {
    let faulty = "{at: {run: git push, lacks: '('}}\n  - {at: {run: ls}, unles: {run: a}}";
    play(&format!("{faulty}\n  - {NO_ANY}"), "run git push\nrun ls\n!edit a.ts a: any");
}

#[test]
fn the_checks_of_an_expired_note_stop_nothing() {
    play(&format!("{LINT_FIRST}\nexpires: 2001-01-01"), "run git push");
}

#[test]
fn a_projects_checks_hold_for_its_files_wherever_the_agent_is() {
    let session = Session::with(LINT_FIRST);
    session.sandbox.write("web/.git/HEAD", "ref: refs/heads/main\n");
    session.sandbox.write("web/memory/MEMORY.md", "- [No any](any.md)\n");
    session.sandbox.write("web/memory/any.md", note("No any", NO_ANY));
    session.play("!edit web/a.ts a: any\nedit web/a.ts a: any\nedit a.ts a: any");
}
