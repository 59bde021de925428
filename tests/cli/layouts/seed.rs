//! The `seed` layout: its set-up, the seed itself, lessons, and a copy that comes back from a chat.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::output::assert_lacks;
use crate::support::reply::{Reply, tool_event, with};
use crate::support::sandbox::{Layout, SEED_ANSWERS, SEED_FILE, Sandbox, token};
use crate::support::scene::Scene;

const INIT: &str = "init --layout seed --answers -";
const IMPORT: &str = "seed import - --yes";

/// A pack with one line in its seed.
fn planted() -> Scene {
    let scene = Scene::brief(Sandbox::with_layout(Layout::Seed));
    scene.ok("seed add 'I count twice.'");
    scene
}

#[test]
fn init_needs_answers() {
    assert_snapshot!(Scene::brief(Sandbox::empty()).memkit("init --layout seed"), @r"
    $ memkit init --layout seed
    ! error: the seed layout starts with an interview; run it in a terminal, or give --answers FILE
    [exit status 2]
    ");
}

#[test]
fn init_needs_an_owner() {
    let answers = SEED_ANSWERS.replace("owner = 'Sam'\n", "");
    assert_snapshot!(Scene::brief(Sandbox::empty()).memkit_with_input(INIT, &answers));
}

#[test]
fn a_short_name_cannot_be_a_path() {
    let answers = SEED_ANSWERS.replace("'ada'", "'../ada'");
    assert_snapshot!(Scene::brief(Sandbox::empty()).memkit_with_input(INIT, &answers), @r"
    $ memkit init --layout seed --answers -
    ! error: short_name `../ada` can't be part of a file name; use letters, digits, - and _
    [exit status 1]
    ");
}

#[test]
fn the_answers_become_entries() {
    let mut scene = Scene::brief(Sandbox::empty());
    let more = "scope = ['In: bread']\nflags = ['Find a mill']\ndecisions = 'Rent the corner shop'";
    scene.piped(INIT, &format!("{SEED_ANSWERS}{more}")).ok();
    assert_snapshot!(scene.memkit("list"), @r"
    $ memkit list
    mem_ada.md:15  In: bread  (note)
    mem_ada.md:21  Rent the corner shop  (decision)
    mem_ada.md:29  Find a mill  (waiting, 2026-05-20, open)
    ");
}

#[test]
fn the_answer_on_access_adds_to_the_prompt_file() {
    let sandbox = Sandbox::empty();
    sandbox.piped(INIT, &format!("{SEED_ANSWERS}access = 'the till'")).ok();

    let without = Sandbox::with_layout(Layout::Seed).read("prompt_ada.md");
    let prompt = sandbox.read("prompt_ada.md");
    let added: Vec<&str> = prompt.lines().filter(|line| !without.contains(line)).collect();
    assert_eq!(added, ["- **You have access to:** the till"]);
}

fn call_on_seed_file(sandbox: &Sandbox, tool: &str, input: Value) -> Reply {
    let input = with(input, json!({"file_path": sandbox.root.join(SEED_FILE)}));
    sandbox.hook(tool_event(tool, input))
}

#[test]
fn an_edit_of_the_heading_of_the_seed_is_refused() {
    let edit = json!({"old_string": "## seed", "new_string": "## old"});
    assert_eq!(call_on_seed_file(&planted(), "Edit", edit).decision(), Some("deny"));
}

#[test]
fn a_write_that_drops_the_seed_is_refused() {
    let write = json!({"content": ""});
    assert_eq!(call_on_seed_file(&planted(), "Write", write).decision(), Some("deny"));
}

#[test]
fn an_edit_outside_the_seed_passes() {
    let edit = json!({"old_string": "## Scope", "new_string": "## Scope\n- Bread"});
    call_on_seed_file(&planted(), "Edit", edit).assert_silent();
}

#[test]
fn a_write_that_keeps_the_seed_passes() {
    let scene = planted();
    let write = json!({"content": scene.read(SEED_FILE)});
    call_on_seed_file(&scene, "Write", write).assert_silent();
}

#[test]
fn no_note_replaces_a_line_of_the_seed() {
    assert_snapshot!(planted().memkit("note 'I guess' --why x --replaces 'count twice'"));
}

#[test]
fn doctor_accepts_a_seed_that_has_grown_since_the_last_commit() {
    let mut scene = planted();
    scene.commit();
    scene.ok("seed add 'I say what I do not know.'");
    assert_snapshot!(scene.memkit("doctor"), @r"
    $ memkit doctor
    Note: learning is off: `memkit init --learn` turns it on.
    The memory costs about … tokens at every start.
    All is well.
    ");
}

#[test]
fn doctor_reports_a_seed_that_was_altered_since_the_last_commit() {
    let mut scene = planted();
    scene.commit();
    scene.edit(SEED_FILE, "twice", "once");
    assert_snapshot!(scene.memkit("doctor"));
}

fn with_ten_lessons() -> Scene {
    let scene = planted();
    for number in 0..10 {
        scene.ok(&format!("seed lesson 'Lesson l{number}x\nsecond line'"));
    }
    scene
}

#[test]
fn a_lesson_has_five_lines_at_most() {
    assert_snapshot!(planted().memkit_with_input("seed lesson -", "1\n2\n3\n4\n5\n6"), @r"
    $ memkit seed lesson -
    ! error: the lesson has 6 lines, and 5 is the most; shorten it
    [exit status 1]
    ");
}

#[test]
fn an_eleventh_lesson_must_replace_one() {
    let mut scene = with_ten_lessons();
    scene.memkit("seed lesson 'One more'").memkit("seed lesson 'One more' --replaces l0x");
    assert_snapshot!(scene);
}

#[test]
fn a_respawn_carries_the_lessons_named_and_archives_the_rest() {
    let mut scene = with_ten_lessons();
    scene.ok("seed respawn l3x l9x --yes");
    assert_snapshot!(scene.memkit("list").memkit("search --archive l5x"), @r"
    $ memkit list
    mem_ada.md:31  Lesson l3x  (note, 2026-05-20)
    mem_ada.md:33  Lesson l9x  (note, 2026-05-20)
    mem_ada.md:46  I count twice.  (note, 2026-05-20)

    $ memkit search --archive l5x
    memory/archive/mem_ada.md:43  Lesson l5x  (note, 2026-05-20)
        Lesson l5x second line
    ");
}

/// The seed file as `prompt paste` hands it to a chat.
fn pasted_copy(sandbox: &Sandbox) -> String {
    let pasted = sandbox.ok("prompt paste");
    let start = pasted.find("<!-- memkit copy").unwrap();
    let end = start + pasted[start..].rfind("\n```").unwrap();
    format!("{}\n", &pasted[start..end])
}

fn with_cakes(copy: &str) -> String {
    copy.replace("## Scope\n", "## Scope\n- Cakes\n")
}

#[test]
fn an_import_takes_the_file_out_of_the_talk_around_it() {
    let scene = planted();
    scene.edit(SEED_FILE, "## Suppliers\n", "## Suppliers\n```\ncode\n```\n");
    let before = scene.read(SEED_FILE);

    let copy = with_cakes(&pasted_copy(&scene));
    scene.piped(IMPORT, &format!("Here it is:\n\n```markdown\n{copy}```\nBye!")).ok();
    assert_eq!(scene.read(SEED_FILE), with_cakes(&before));
}

#[test]
fn a_secret_never_goes_to_the_chat_and_survives_the_import() {
    let scene = planted();
    scene.edit(SEED_FILE, "## Suppliers\n", &format!("## Suppliers\n- Portal {}\n", token()));
    let before = scene.read(SEED_FILE);

    assert_lacks(&scene.ok("prompt paste"), &token());
    scene.piped(IMPORT, &with_cakes(&pasted_copy(&scene))).ok();
    assert_eq!(scene.read(SEED_FILE), with_cakes(&before));
}

#[test]
fn an_import_that_alters_the_seed_is_refused() {
    let mut scene = planted();
    let reply = pasted_copy(&scene).replace("twice", "once");
    assert_snapshot!(scene.memkit_with_input(IMPORT, &reply));
}

#[test]
fn a_reply_without_the_file_is_refused() {
    assert_snapshot!(planted().memkit_with_input(IMPORT, "Sorry, I can't."));
}

#[test]
fn a_copy_from_before_the_last_import_is_refused() {
    let mut scene = planted();
    let old = pasted_copy(&scene);
    scene.piped(IMPORT, &with_cakes(&old)).ok();
    assert_snapshot!(scene.memkit_with_input(IMPORT, &old));
}

#[test]
fn a_fresh_copy_is_taken_after_an_import() {
    let scene = planted();
    scene.piped(IMPORT, &with_cakes(&pasted_copy(&scene))).ok();
    let before = scene.read(SEED_FILE);

    scene.piped(IMPORT, &pasted_copy(&scene).replace("Cakes", "Tarts")).ok();
    assert_eq!(scene.read(SEED_FILE), before.replace("Cakes", "Tarts"));
}

#[test]
fn an_unmarked_copy_from_before_the_last_close_is_refused() {
    let mut scene = planted();
    let old = scene.read(SEED_FILE);
    scene.ok("close --summary x --next y --yes");
    assert_snapshot!(scene.memkit_with_input(IMPORT, &old));
}
