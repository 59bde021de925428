//! Trying checks and guards on past conversations: `why --past`, and what saving a check says.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Sandbox, text_under, token};
use crate::support::scene::Scene;
use crate::support::transcript::Transcript;

const DAY: &str = "2026-05-01";
const NO_NUMBERS: &str = r"{at: {run: git commit, has: '#\d+'}}";
const LINT_FIRST: &str = "{at: {run: git push}, unless: {run: pnpm lint}}";
const CHANGELOG: &str =
    "{at: {reply: true}, after: {edit: 'api/**'}, unless: {edit: CHANGELOG.md}}";

/// A conversation in the making, in which no two messages are the same.
#[derive(Clone)]
struct Talk(Transcript, usize);

impl Talk {
    fn on(day: &'static str) -> Self {
        Self(Transcript::on(day), 0)
    }

    fn asks(self, prompt: &str) -> Self {
        let Self(transcript, count) = self;
        Self(transcript.message("user", json!(format!("{prompt} ({count})"))), count + 1)
    }

    fn calls(self, tool: &str, input: Value) -> Self {
        let Self(transcript, count) = self;
        let call =
            json!({"type": "tool_use", "id": count.to_string(), "name": tool, "input": input});
        Self(transcript.message("assistant", json!([call])), count + 1)
    }

    fn runs(self, line: &str) -> Self {
        self.calls("Bash", json!({"command": line}))
    }

    fn edits(self, path: impl serde::Serialize) -> Self {
        self.calls("Edit", json!({"file_path": path, "old_string": "a", "new_string": "b"}))
    }

    fn fails(self) -> Self {
        let Self(transcript, count) = self;
        let id = (count - 1).to_string();
        let result = json!({"type": "tool_result", "is_error": true, "tool_use_id": id});
        Self(transcript.message("user", json!([result])), count)
    }

    fn ends(self) -> Self {
        let Self(transcript, count) = self;
        Self(transcript.message("assistant", json!(format!("Done ({count})"))), count + 1)
    }

    fn save(&self, sandbox: &Sandbox, id: &str) {
        self.0.save(sandbox, id);
    }
}

fn write_rule(sandbox: &Sandbox, check: &str) {
    sandbox.write("memory/rule.md", format!("---\nchecks:\n  - {check}\n---\nThe rule.\n"));
}

fn saving(check: &str) -> String {
    format!("note Rule --why Because --check {}", shlex::try_quote(check).unwrap())
}

/// How many turns `arguments` finds stopped, and of how many.
fn stopped(sandbox: &Sandbox, arguments: &str) -> (u64, u64) {
    let report = sandbox.json(arguments);
    (report["stopped_turns"].as_u64().unwrap(), report["turns"].as_u64().unwrap())
}

#[test]
fn it_shows_the_share_and_the_latest_hits() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, NO_NUMBERS);
    let first = Talk::on(DAY).asks("Fix it").runs("git commit -m 'Fix the export'").ends();
    first.asks("More").runs("git commit -m 'Close #12'").ends().save(&sandbox, "first");
    Talk::on("2026-05-02").asks("Look").runs("echo '#3'").ends().save(&sandbox, "second");
    let odd = format!("git commit -m '\u{1b}[31m#7 {}'", token());
    Talk::on("2026-05-03").asks("Go on").runs(&odd).save(&sandbox, "third");

    let mut scene = Scene::new(sandbox);
    scene.memkit("why --past rule.md").memkit("why --past rule.md --json");
    assert_snapshot!(scene.memkit("show session/first:5"));
}

#[test]
fn it_goes_by_the_order_of_steps() {
    let asked = || Talk::on(DAY).asks("Ship it");
    let until_told = "{at: {run: git commit}, unless: {prompt: true, has: ship}}";
    for (check, talk, expected) in [
        (LINT_FIRST, asked().runs("git push").runs("git push"), (1, 1)),
        (LINT_FIRST, asked().runs("pnpm lint").ends().asks("Push").runs("git push"), (0, 2)),
        (LINT_FIRST, asked().runs("pnpm lint").fails().runs("git push"), (1, 1)),
        (LINT_FIRST, asked().runs("pnpm lint").edits("a.js").runs("git push"), (1, 1)),
        (CHANGELOG, asked().edits("api/a.js").ends().asks("Thanks").ends(), (1, 2)),
        (CHANGELOG, asked().edits("api/a.js").edits("CHANGELOG.md").ends(), (0, 1)),
        (CHANGELOG, asked().edits("api/a.js").fails().ends(), (0, 1)),
        (CHANGELOG, asked().edits("api/a.js").asks("No, wait"), (0, 2)),
        (until_told, asked().runs("git commit").asks("Next").runs("git commit"), (1, 2)),
        ("{at: {run: '*', has: sudo}}", asked().runs("memkit note 'No sudo' --why x"), (0, 1)),
    ] {
        let sandbox = Sandbox::new();
        write_rule(&sandbox, check);
        talk.save(&sandbox, "s");
        let text = talk.0.text(&sandbox.root);
        assert_eq!(stopped(&sandbox, "why --past rule.md"), expected, "{check}\n{text}");
    }
}

#[test]
fn a_guard_stops_once_in_each_context_or_every_time() {
    let sandbox = Sandbox::new();
    let Talk(transcript, count) =
        Talk::on(DAY).asks("A").runs("git push").asks("B").runs("git push");
    let compacted = transcript.record(json!({"type": "system", "subtype": "compact_boundary"}));
    Talk(compacted, count).asks("C").runs("git push").save(&sandbox, "s");

    sandbox.ok("note Rule --why Because --command 'git push' --guard once");
    assert_eq!(stopped(&sandbox, "why --past rule.md"), (2, 3));
    sandbox.ok("edit rule.md --guard deny");
    assert_eq!(stopped(&sandbox, "why --past rule.md"), (3, 3));
    assert_has(&sandbox.ok("why --past rule.md"), "the command `git push`; guard: deny");
}

#[test]
fn what_a_fork_has_copied_counts_once() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, LINT_FIRST);
    let original = Talk::on(DAY).asks("A").runs("git push").runs("pnpm lint").ends();
    original.save(&sandbox, "original");
    original.asks("B").runs("git push").save(&sandbox, "fork");
    assert_eq!(stopped(&sandbox, "why --past rule.md"), (1, 2));
}

#[test]
fn paths_are_found_in_worktrees_and_in_those_that_are_gone() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, "{at: {edit: 'api/**'}}");
    sandbox.commit();
    sandbox.git("worktree add -q ../side");
    let beside = sandbox.root.with_file_name("side");
    let gone = sandbox.root.join(".claude/worktrees/gone");
    for (day, folder, file) in [
        ("2026-05-01", &beside, beside.join("api/a.js")),
        ("2026-05-02", &gone, gone.join("api/a.js")),
        ("2026-05-03", &sandbox.root, gone.join("api/a.js")),
        ("2026-05-04", &sandbox.root, sandbox.root.join("src/worktrees/old/api/a.js")),
    ] {
        Talk::on(day).asks("Change it").edits(file).0.save_in(&sandbox, folder, day);
    }
    assert_eq!(stopped(&sandbox, "why --past rule.md"), (3, 4));
}

#[test]
fn private_and_global_entries_and_items_can_be_tried() {
    let sandbox = Sandbox::new();
    let check = "{at: {edit: 'api/**'}}";
    Talk::on(DAY).asks("A").edits("api/a.js").save(&sandbox, "here");
    let other = sandbox.root.with_file_name("other");
    sandbox.write(other.join("README.md"), "");
    Talk::on("2026-05-02").asks("B").edits("api/b.js").0.save_in(&sandbox, &other, "there");

    sandbox.ok("--global init --no-hooks");
    assert_has(&sandbox.ok(&format!("--global {}", saving(check))), "have stopped 2.");
    assert_eq!(stopped(&sandbox, "--global why --past rule.md"), (2, 2));
    assert_eq!(stopped(&sandbox, "why --past rule.md"), (1, 1));

    sandbox.ok(&format!("note Mine --why Because --private --check \"{check}\""));
    assert_eq!(stopped(&sandbox, "why --past mine.md"), (1, 1));
    sandbox.ok("wait 'Unfreeze the API'");
    sandbox.ok(&format!("edit Unfreeze --check \"{check}\""));
    assert_eq!(stopped(&sandbox, "why --past Unfreeze"), (1, 1));
}

#[test]
fn it_says_what_keeps_it_from_trying() {
    let mut scene = Scene::new(Sandbox::new());
    scene.write("memory/plain.md", "A plain note.\n");
    write_rule(&scene, LINT_FIRST);
    scene.memkit("why --past plain.md").memkit("why --past rule.md");

    Talk::on(DAY).asks("A").runs("git push").save(&scene, "s");
    write_rule(&scene, "{at: {run: git push, has: '('}}");
    scene.remark("The check is faulty").memkit("why --past rule.md");
    scene.write(scene.own("config.toml"), "sessions = false\n");
    assert_snapshot!(scene.remark("Conversations are off").memkit("why --past rule.md"));
}

#[test]
fn saving_a_check_tries_it() {
    let sandbox = Sandbox::new();
    let mut talk = Talk::on(DAY);
    for _ in 0..4 {
        talk = talk.asks("Save it").runs("git commit -m Work").ends();
    }
    let slip = talk.asks("Save it").runs("git commit -m 'Kestrel #12'").ends();
    slip.asks("No numbers!").save(&sandbox, "s");

    let mut scene = Scene::brief(sandbox);
    scene.memkit(&saving("{at: {run: git commit, has: 'issue'}}"));
    scene.memkit(&format!("edit rule.md --no-checks --check \"{NO_NUMBERS}\""));
    scene.memkit("cue rule.md --check '{at: {run: git commit}}'").memkit("cue rule.md numbers");
    assert_snapshot!(scene);

    let kept = text_under(scene.root.parent().unwrap()).matches("Kestrel").count();
    assert_eq!(
        kept,
        scene.read(scene.client_folder(&scene.root).join("s.jsonl")).matches("Kestrel").count()
    );
}

#[test]
fn saving_reads_only_the_end_of_a_huge_session() {
    let sandbox = Sandbox::new();
    let Talk(transcript, count) = Talk::on(DAY).asks("A").runs("git push");
    let output = json!({"type": "api-request", "text": "x".repeat(1 << 20)});
    let long = (0..12).fold(transcript, |transcript, _| transcript.record(output.clone()));
    Talk(long, count).asks("B").runs("git push").save(&sandbox, "s");

    assert_has(&sandbox.ok(&saving(LINT_FIRST)), "on 1 recent turn, it would have stopped 1.");
    assert_eq!(stopped(&sandbox, "why --past rule.md"), (2, 2));
}

#[test]
fn saving_tries_nothing_if_conversations_are_off() {
    let sandbox = Sandbox::new();
    Talk::on(DAY).asks("A").runs("git push").save(&sandbox, "s");
    sandbox.write(sandbox.own("config.toml"), "sessions = false\n");
    assert_lacks(&sandbox.ok(&saving(LINT_FIRST)), "would have");
}

#[test]
fn why_names_the_check_that_would_stop_a_call() {
    let mut scene = Scene::new(Sandbox::new());
    let checks = [NO_NUMBERS, LINT_FIRST, "{at: {edit: 'gen/**'}, guard: ask}"];
    write_rule(
        &scene,
        &[&checks[..], &["{at: {edit: '*.py', has: print}}"]].concat().join("\n  - "),
    );
    scene.memkit("why --command \"git commit -m 'Fix #12'\"").memkit("why --command 'git commit'");
    scene.memkit("why --command 'git push'").memkit("why --command 'git push' --json");
    assert_snapshot!(scene.memkit("why --path gen/a.js").memkit("why --path a.py"));
}
