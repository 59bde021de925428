//! `init`, `demo`, the plugin, and the kit copied by hand.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::output::assert_lacks;
use crate::support::sandbox::{LOCAL_SETTINGS, Layout, Sandbox, source};
use crate::support::scene::Scene;

#[test]
fn the_tests_know_every_layout() {
    assert_eq!(memkit_pack::layout::names(), Layout::ALL.map(Layout::name));
}

#[test]
fn a_second_init_changes_nothing() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::with_layout(layout);
        let before = sandbox.files();
        sandbox.ok("init");
        assert_eq!(sandbox.files(), before, "{layout:?}");
    }
}

#[test]
fn a_fresh_pack_is_healthy_and_its_examples_are_no_entries() {
    for layout in Layout::ALL {
        let mut scene = Scene::brief(Sandbox::with_layout(layout));
        scene.ok("doctor");
        scene.memkit("list").session_start("startup");
        scene
            .prompt("a migration, the invoice export, the diary, a note, open loops, the delivery");
        insta::allow_duplicates! {
            assert_snapshot!(scene, @r"
            $ memkit list
            No entries yet.

            session start: startup
            <memory>…
            Today is Wednesday 2026-05-20.
            </memory>

            prompt: a migration, the invoice export, the diary, a note, open loops, the delivery
            (silence)
            ");
        }
    }
}

#[test]
fn git_ignores_the_settings_that_hold_the_path_of_the_hook() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    assert_eq!(
        sandbox.git("ls-files --others --ignored --exclude-standard"),
        LOCAL_SETTINGS.to_owned() + "\n"
    );
}

#[test]
fn the_instructions_stay_under_350_words() {
    assert!(Sandbox::new().read("CLAUDE.md").split_whitespace().count() < 350);
}

#[test]
fn the_settings_of_the_user_stay_and_keep_their_order() {
    let sandbox = Sandbox::empty();
    let lint = json!({"hooks": [{"command": "lint"}]});
    let theirs =
        json!({"zebra": 1, "hooks": {"PreToolUse": [lint]}, "permissions": {}, "apple": 2});
    sandbox.write(LOCAL_SETTINGS, theirs.to_string());
    sandbox.ok("init");

    let ours = Sandbox::new().read_json(LOCAL_SETTINGS);
    let expected = json!({
        "zebra": 1,
        "hooks": {
            "PreToolUse": [lint, ours["hooks"]["PreToolUse"][0]],
            "SessionStart": ours["hooks"]["SessionStart"],
            "UserPromptSubmit": ours["hooks"]["UserPromptSubmit"],
            "PostToolUse": ours["hooks"]["PostToolUse"],
            "PostToolUseFailure": ours["hooks"]["PostToolUseFailure"],
            "SubagentStart": ours["hooks"]["SubagentStart"],
            "Stop": ours["hooks"]["Stop"],
            "SessionEnd": ours["hooks"]["SessionEnd"],
        },
        "permissions": ours["permissions"],
        "apple": 2,
        "sandbox": sandbox.read_json(LOCAL_SETTINGS)["sandbox"],
    });
    // As text, since equal objects may have their keys in any order.
    assert_eq!(sandbox.read_json(LOCAL_SETTINGS).to_string(), expected.to_string());
}

#[test]
fn the_settings_keep_their_formatting_through_init_and_uninstall() {
    let sandbox = Sandbox::empty();
    let theirs = "{\n\t\"env\": {\"A\": \"1\",   \"B\": \"\\u00e9\"},\n\n\t\"limit\": 1.50\n}\n";
    sandbox.write(LOCAL_SETTINGS, theirs);

    sandbox.ok("init");
    let kept = theirs.trim_end_matches(['\n', '}']);
    assert!(sandbox.read(LOCAL_SETTINGS).starts_with(&format!("{kept},\n\t\"")));

    sandbox.ok("uninstall");
    assert_eq!(sandbox.read(LOCAL_SETTINGS), theirs);
}

/// `init`, in a repository that has only this file.
fn init_beside(file: &str, content: &str) -> Scene {
    let mut scene = Scene::brief(Sandbox::empty());
    scene.write(file, content);
    scene.memkit("init");
    scene
}

#[test]
fn settings_that_are_no_json_are_refused() {
    assert_snapshot!(init_beside(LOCAL_SETTINGS, r#"{"a": 1,}"#));
}

#[test]
fn hooks_of_the_wrong_shape_are_refused() {
    assert_snapshot!(init_beside(LOCAL_SETTINGS, r#"{"hooks": []}"#));
}

#[test]
fn a_memory_folder_of_source_code_is_refused() {
    assert_snapshot!(init_beside("memory/pool.rs", "fn main() {}"));
}

#[test]
fn a_marker_without_its_end_is_refused() {
    assert_snapshot!(init_beside("CLAUDE.md", "<!-- memkit:begin -->\n"));
}

#[test]
fn a_memory_folder_outside_the_repository_is_refused() {
    let mut scene = Scene::brief(Sandbox::empty());
    assert_snapshot!(scene.memkit("init --memory ../home/elsewhere"));
}

#[test]
fn a_dry_run_shows_the_files_and_writes_none() {
    let sandbox = Sandbox::empty();
    let preview = sandbox.ok("init --dry-run");

    assert!(sandbox.files().is_empty());
    let outline: Vec<&str> = preview
        .lines()
        .filter(|line| line.starts_with("+++ ") || !line.starts_with(['+', '-', '@']))
        .collect();
    assert_snapshot!(outline.join("\n"), @r"
    +++ WAKE-UP.md (after)
    +++ WAITING.md (after)
    +++ DIARY.md (after)
    +++ memory/MEMORY.md (after)
    +++ memory/_template.md (after)
    +++ .gitattributes (after)
    +++ CLAUDE.md (after)
    +++ .claude/settings.local.json (after)
    +++ .claude/skills/memkit-close-session/SKILL.md (after)
    +++ .claude/skills/memkit-remember/SKILL.md (after)
    +++ .claude/skills/memkit-tend-memory/SKILL.md (after)
    +++ .claude/skills/memkit-set-up/SKILL.md (after)
    +++ .claude/.gitignore (after)
    Dry run: nothing was written.
    ");
}

/// The lines by which `CLAUDE.md` loads other files.
fn imports(sandbox: &Sandbox) -> Vec<String> {
    let instructions = sandbox.read("CLAUDE.md");
    instructions.lines().filter(|line| line.starts_with('@')).map(str::to_owned).collect()
}

#[test]
fn a_new_claude_md_imports_the_agents_file_that_it_would_hide() {
    let sandbox = Sandbox::empty();
    sandbox.write("AGENTS.md", "Be brief.");
    sandbox.ok("init");
    assert_eq!(imports(&sandbox), ["@AGENTS.md", "@memory/MEMORY.md"]);
}

fn with_notes_in_docs() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("docs/notes/port.md", "Staging listens on 6543.");
    sandbox.ok("init --memory docs/notes");
    sandbox
}

#[test]
fn notes_kept_elsewhere_are_adopted_and_found_from_their_own_folder() {
    let mut scene = Scene::brief(with_notes_in_docs());
    assert_snapshot!(scene.memkit("-C docs/notes list"), @r"
    $ memkit -C docs/notes list
    docs/notes/port.md  port  (note)
    ");
}

#[test]
fn a_second_init_remembers_where_the_notes_are() {
    let sandbox = with_notes_in_docs();
    let before = sandbox.files();
    sandbox.ok("init");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn the_shared_settings_are_the_documented_example() {
    let sandbox = Sandbox::new();
    sandbox.ok("init --shared");

    let example = sandbox.read_json(source("hooks/settings.example.json"));
    assert_eq!(sandbox.read_json(".claude/settings.json"), example);
    sandbox.ok("doctor");
}

#[test]
fn a_global_init_installs_the_hook_for_the_user() {
    let mut scene = Scene::brief(Sandbox::empty());
    scene.ok("--global init");

    let installed = scene.read_json(scene.home.join(".claude/settings.json"));
    assert_eq!(installed["hooks"], Sandbox::new().read_json(LOCAL_SETTINGS)["hooks"]);
    assert!(scene.files().is_empty());
    assert_snapshot!(scene.memkit("--global doctor"), @r"
    $ memkit --global doctor
    The memory costs about … tokens at every start.
    All is well.
    ");
}

#[test]
fn global_must_come_before_the_command() {
    let mut scene = Scene::brief(Sandbox::empty());
    assert_snapshot!(scene.memkit("note --global x"), @r"
    $ memkit note --global x
    ! error: unexpected option `--global`; see --help
    [exit status 2]
    ");
}

/// A pack that has adopted a built-in note with the same file name as one of its own.
pub(crate) fn after_adoption() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.built_in_memory("MEMORY.md"), "- [Port](port.md) — staging\n");
    sandbox.write(sandbox.built_in_memory("port.md"), "Staging listens on 6543.");
    sandbox.write("memory/port.md", "Ships dock in Hull.");
    sandbox.ok("init --adopt-auto-memory");
    sandbox
}

#[test]
fn adopted_memory_is_copied_under_a_free_name() {
    let sandbox = after_adoption();
    assert_eq!(sandbox.read("memory/port.md"), "Ships dock in Hull.");
    assert_eq!(sandbox.read("memory/port-2.md"), "Staging listens on 6543.");
    assert_eq!(
        sandbox.read("memory/MEMORY.md").lines().last(),
        Some("- [Port](port-2.md) — staging")
    );
    assert_eq!(sandbox.column("list", "source"), ["memory/port-2.md", "memory/port.md"]);
}

#[test]
fn after_adoption_only_the_client_loads_the_index() {
    let sandbox = after_adoption();
    let settings = sandbox.read_json(LOCAL_SETTINGS);

    assert_eq!(settings["autoMemoryDirectory"], json!(sandbox.root.join("memory")));
    assert_lacks(&sandbox.read("CLAUDE.md"), "@memory");
    assert_lacks(sandbox.start("startup").context(), "port-2.md");
}

#[test]
fn a_second_adoption_changes_nothing() {
    let sandbox = after_adoption();
    let before = sandbox.files();
    sandbox.ok("init --adopt-auto-memory");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn the_kit_copied_by_hand_is_an_empty_pack() {
    let sandbox = Sandbox::empty();
    for file in ["memory/MEMORY.md", "memory/_template.md", "DIARY.md", "WAITING.md", "WAKE-UP.md"]
    {
        sandbox.write(file, sandbox.read(source("kit").join(file)));
    }
    assert_eq!(sandbox.json("list"), json!([]));
}

#[test]
fn the_kit_to_copy_by_hand_is_what_init_writes() {
    let sandbox = Sandbox::new();
    let by_hand = |file: &str| sandbox.read(source("kit").join(file));

    for file in ["memory/MEMORY.md", "memory/_template.md", "DIARY.md", "WAITING.md", "WAKE-UP.md"]
    {
        assert_eq!(
            by_hand(file).replace("YYYY-MM-DD", "2026-05-20"),
            sandbox.read(file).replace("YYYY-MM-DD", "2026-05-20"),
            "{file}"
        );
    }
    assert_eq!(by_hand("CLAUDE.md.snippet.md"), sandbox.read("CLAUDE.md"));
}

#[test]
fn a_snippet_copied_by_hand_is_not_added_again() {
    let sandbox = Sandbox::empty();
    let snippet = sandbox.read(source("kit/CLAUDE.md.snippet.md"));
    sandbox.write("CLAUDE.md", &snippet);
    sandbox.ok("init");
    assert_eq!(sandbox.read("CLAUDE.md"), snippet);
}

#[test]
fn the_demo_leaves_nothing_behind() {
    let sandbox = Sandbox::empty();
    sandbox.ok("demo");
    assert_eq!(sandbox.home.read_dir().unwrap().count(), 0);
}
