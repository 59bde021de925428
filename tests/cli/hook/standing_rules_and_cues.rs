//! Notes that say when they apply: standing rules, `cue`, and the requests to say so.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::{result_event, with};
use crate::support::sandbox::{LOCAL_SETTINGS, Layout, Sandbox};
use crate::support::scene::Scene;

const BRIEF: &str = "note 'Be brief' --why 'Sam reads on a phone' --always";
const PLAIN: &str = "---\nname: Lint first\n---\nRun `make lint` before you push.\n";

fn with_plain_note() -> Scene {
    let scene = Scene::brief(Sandbox::new());
    scene.write("memory/lint.md", PLAIN);
    scene
}

#[test]
fn a_standing_rule_is_in_every_briefing_and_reaches_every_subagent() {
    let mut scene = Scene::brief(Sandbox::new());
    scene.memkit(BRIEF).session_start("startup").session_start("resume").session_start("compact");
    scene.event(json!({"hook_event_name": "SubagentStart", "agent_id": "a1"}));
    assert_snapshot!(scene);
}

#[test]
fn a_standing_rule_is_kept_in_every_layout() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::without_imports(layout);
        sandbox.ok(BRIEF);
        assert_has(sandbox.start("startup").context(), "The standing rules:\n<entry");
    }
}

#[test]
fn always_is_read_as_people_write_it() {
    for (written, is_rule) in
        [("Always: Yes", true), ("metadata:\n  always: \"true\"", true), ("always: false", false)]
    {
        let sandbox = Sandbox::new();
        sandbox.write("memory/a.md", format!("---\r\n{written}\r\n---\r\nBe brief.\r\n"));
        assert_eq!(sandbox.json("list")[0]["triggers"]["always"], is_rule, "{written}");
    }
}

#[test]
fn a_sentence_that_starts_with_always_stays_text() {
    let sandbox = Sandbox::with_layout(Layout::Seven);
    sandbox.append("02-rules.md", "\n- Deploys (always: from main)\n  - Always: run the tests\n");
    let rule = &sandbox.json("list")[0];
    assert_eq!(rule["body"], "Deploys (always: from main)\n- Always: run the tests");
}

#[test]
fn standing_rules_past_their_budget_are_named_and_never_cut() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        let text = format!("Rule {name}. ").repeat(200);
        sandbox.write(format!("memory/{name}.md"), format!("---\nalways: true\n---\n{text}"));
    }

    let briefing = sandbox.start("startup");
    assert_eq!(briefing.entries(), ["memory/a.md", "memory/b.md"]);
    assert_lacks(briefing.context(), "[cut");
    assert_has(briefing.context(), "Standing rules with no room here; read: memory/c.md\n");
    assert_has(
        &sandbox.run("doctor").out,
        "too many standing rules for their 4000 characters: 1 of 3",
    );
}

#[test]
fn note_suggests_the_triggers_that_its_text_names() {
    let mut scene = Scene::brief(Sandbox::new());
    let said = scene.ok("note 'Lint before git push' --why 'CI checks `src/api/`' --cue 'ship it'");
    assert_snapshot!(said);
    scene.memkit("cue lint --command 'git push' --path 'src/api/**' --guard once");
    assert_eq!(scene.bash("git push").decision(), Some("deny"));
}

#[test]
fn cue_takes_objects_and_lists_from_a_file() {
    let mut scene = with_plain_note();
    scene.write("memory/brief.md", "Be brief.\n");
    scene.write("memory/port.md", "Staging listens on 6543.\n");
    let upkeep = json!({
        "lint.md": {"cues": ["ship it"], "commands": ["git push"], "paths": [], "guard": "once"},
        "brief.md": {"always": true, "guard": false, "cues": null},
        "port.md": ["connect to staging"],
    });
    scene.memkit("cue --missing").memkit_with_input("cue --from -", &upkeep.to_string());
    scene.memkit_with_input("cue --from -", &upkeep.to_string()).memkit("cue --missing");
    assert_snapshot!(scene);
}

#[test]
fn cue_sets_no_guard_but_once_and_changes_none() {
    let mut scene = with_plain_note();
    scene.write("memory/force.md", "---\ncommands: [git push -f]\nguard: deny\n---\nNever.\n");
    scene.write("memory/mine.md", "---\nalways: false\n---\nNot always.\n");
    scene
        .memkit("cue lint.md --command 'git push' --guard deny")
        .memkit("cue lint.md --guard once");
    scene.memkit("cue force.md --guard once").memkit("cue force.md rewrite --command git");
    scene.memkit("cue mine.md --always");
    scene.memkit_with_input("cue --from -", r#"{"lint.md": {"cue": ["a slip"]}}"#);
    assert_snapshot!(scene);
}

#[test]
fn cue_leaves_a_mistyped_guard_and_an_item_that_is_not_always() {
    let sandbox = Sandbox::with_layout(Layout::Seven);
    sandbox.append(
        "02-rules.md",
        "\n- Use tabs (always: false)\n- Ask (commands: rm; guard: denny)\n",
    );
    let before = sandbox.files();
    sandbox.ok("cue tabs --always");
    sandbox.ok("cue Ask --guard once");
    assert_eq!(sandbox.files(), before);
}

#[cfg(unix)]
#[test]
fn cue_follows_no_link_out_of_the_built_in_memory() {
    let sandbox = Sandbox::new();
    let outside = sandbox.home.join("private.md");
    sandbox.write(&outside, PLAIN);
    sandbox.write(sandbox.built_in_memory("MEMORY.md"), "");
    std::os::unix::fs::symlink(&outside, sandbox.built_in_memory("lint.md")).unwrap();

    assert_eq!(sandbox.run("cue lint.md 'ship it'").code, 1);
    assert_eq!(sandbox.read(&outside), PLAIN);
}

#[test]
fn an_index_line_takes_cues_unless_its_note_is_missing() {
    let sandbox = Sandbox::without_imports(Layout::Five);
    sandbox.write("memory/MEMORY.md", "- [Gone](gone.md) — a hint\n- Staging listens on 6543\n");
    assert_eq!(sandbox.column("cue --missing", "title"), ["Staging listens on 6543"]);
    assert_has(&sandbox.run("cue MEMORY.md:1 lost").err, "whose note is missing");

    sandbox.ok("cue staging 'connect to it' --command psql");
    assert_eq!(sandbox.ok("cue --missing"), "Every note has cues.\n");
    assert_eq!(sandbox.bash("psql").entries(), ["memory/MEMORY.md:2"]);
}

#[test]
fn cue_missing_pages_a_large_pack_within_what_a_shell_shows() {
    let sandbox = Sandbox::new();
    for number in 0..200 {
        sandbox.write(format!("memory/n{number}.md"), format!("Fact {number}. ").repeat(200));
    }

    let mut rounds = 0;
    while let page = sandbox.ok("cue --missing")
        && page != "Every note has cues.\n"
    {
        assert!(page.len() < 30_000);
        let ids = page.lines().filter_map(|line| line.strip_prefix("memory/")?.split(' ').next());
        let cues: serde_json::Map<_, _> = ids.map(|id| (id.into(), json!(["a cue"]))).collect();
        sandbox.piped("cue --from -", &json!(cues).to_string()).ok();
        rounds += 1;
    }
    assert_eq!(rounds, 4);
}

#[test]
fn cue_works_on_a_built_in_note() {
    let sandbox = Sandbox::new();
    let note = sandbox.built_in_memory("lint.md");
    sandbox.write(&note, PLAIN);
    sandbox.ok("cue lint.md --command 'git push'");
    assert_eq!(sandbox.read(&note), PLAIN.replace("first\n", "first\ncommands: [git push]\n"));
}

#[test]
fn init_and_one_briefing_count_the_notes_that_do_not_say_when() {
    let scene = with_plain_note();
    let said = "1 note doesn't say when it applies";
    assert_has(&scene.ok("init"), said);
    assert_has(scene.start("startup").context(), said);
    assert_lacks(
        scene.in_new_session(crate::support::reply::start_event("startup")).context(),
        said,
    );
}

#[test]
fn a_note_that_the_agent_writes_without_saying_when_gets_one_line() {
    let sandbox = Sandbox::new();
    let cued = "---\ncues: [ship it]\n---\nLint.";
    for (path, content, is_asked) in [
        (sandbox.root.join("memory/lint.md"), PLAIN, true),
        (sandbox.root.join("memory/lint.md"), PLAIN, false),
        (sandbox.built_in_memory("own.md"), PLAIN, true),
        (sandbox.root.join("memory/cued.md"), cued, false),
        (sandbox.built_in_memory("MEMORY.md"), "- [Own](own.md)", false),
        (sandbox.root.join("docs/lint.md"), PLAIN, false),
    ] {
        sandbox.write(&path, content);
        let input = json!({"tool_input": {"file_path": path, "content": content}});
        let reply = sandbox.hook(with(result_event("Write", "", ""), input));
        assert_eq!(reply.context().contains("doesn't say when"), is_asked, "{path:?}");
        assert!(reply.context().lines().count() <= 1);
    }
}

#[test]
fn the_user_is_told_once_of_each_new_standing_rule_and_guard() {
    let scene = with_plain_note();
    scene.ok("note 'An old rule' --why age --always");
    scene.start("startup");
    scene.ok(BRIEF);
    scene.ok("cue lint.md --command 'git push' --guard once");

    let after = || scene.hook(result_event("Bash", "memkit cue --from -", ""));
    assert_eq!(
        after().notice(),
        Some("memkit: new standing rule: \"Be brief\" | new guard (once): \"Lint first\"")
    );
    after().assert_silent();
}

#[test]
fn doctor_reports_older_settings_and_init_updates_them() {
    let mut scene = Scene::brief(Sandbox::new());
    let current = scene.read_json(LOCAL_SETTINGS);
    let mut older = current.clone();
    let hooks = older["hooks"].as_object_mut().unwrap();
    hooks.retain(|event, _| !event.starts_with("Post") && event != "SubagentStart");
    hooks["PreToolUse"][0]["matcher"] = json!("Bash|Read|Edit|MultiEdit|Write|NotebookEdit");
    scene.write(LOCAL_SETTINGS, older.to_string());

    assert_snapshot!(scene.memkit("doctor"));
    scene.ok("init");
    assert_eq!(scene.read_json(LOCAL_SETTINGS), current);
}

#[test]
fn a_command_in_backticks_brings_its_note_once() {
    let scene = with_plain_note();
    scene.bash("make build").assert_silent();
    assert_eq!(scene.bash("cd api && make lint").entries(), ["memory/lint.md"]);
    scene.bash("make lint").assert_silent();
}
