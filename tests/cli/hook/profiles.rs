//! Behaviour profiles: compiling them, and recalling their observations.

use insta::assert_snapshot;

use crate::support::sandbox::{BACKUP_NOTE, MIGRATE, Sandbox, numbered_lines};
use crate::support::scene::Scene;

fn inheriting(name: &str, parents: &[&str]) -> String {
    let mut profile = format!("{name}:\n  relations:\n");
    for parent in parents {
        profile += &format!("    - target: {parent}\n      type: inherits\n");
    }
    profile
}

/// The compiled profiles, as JSON text.
fn compiled(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.ok(&format!("profile build {arguments} -o memory.json"));
    sandbox.read_json("memory.json")["memory"].to_string()
}

#[test]
fn each_ancestor_is_compiled_once_in_the_order_of_the_framework() {
    let sandbox = Sandbox::empty();
    sandbox.write("p/top.yaml", inheriting("TOP", &["LEFT", "Right"]));
    sandbox.write("p/left.yaml", inheriting("LEFT", &["BASE"]));
    sandbox.write("p/right.yaml", inheriting("RIGHT", &["BASE"]));
    sandbox.write("p/common/base.yaml", "ROOT:\r\n  k: v\r\n");

    let expected = concat!(
        r#"{"TOP":{"inherits":["LEFT","Right"]},"RIGHT":{"inherits":["BASE"]},"#,
        r#""LEFT":{"inherits":["BASE"]},"ROOT":{"k":"v"}}"#,
    );
    assert_eq!(compiled(&sandbox, "TOP --dir p"), expected);
}

#[test]
fn other_relations_inner_descriptions_and_a_second_profile_are_left_out() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "profiles/top.yaml",
        "TOP:\n  relations: [{target: NOWHERE, type: extends}, {target: NOWHERE}]\n  \
         z: {description: dropped, list: [no, 2]}\n  description: é\nIGNORED: {}\n",
    );
    assert_eq!(compiled(&sandbox, "TOP"), r#"{"TOP":{"description":"é","z":{"list":["no",2]}}}"#);
}

#[test]
fn settings_fill_the_placeholders_that_the_framework_fills() {
    let sandbox = Sandbox::empty();
    sandbox.write("s.yaml", "settings:\n  a: {b: 7}\n  l: [x, y]\n");
    sandbox.write(
        "profiles/top.yaml",
        "TOP:\n  description: é {{settings.l}}\n  z:\n    list: [\
         '{{settings.a.b}} {{settings.l}} {{settings.a}} {{ settings.a.b }}', \
         {description: '{{settings.l}}'}]\n",
    );

    let expected = concat!(
        r#"{"TOP":{"description":"é {{settings.l}}","z":{"list":["#,
        r#""7 x,y {{settings.a}} {{ settings.a.b }}",{"description":"{{settings.l}}"}]}}}"#,
    );
    assert_eq!(compiled(&sandbox, "TOP --settings s.yaml"), expected);
}

/// Builds the profile F, which inherits from G.
fn build_with_parent(g: &str) -> Scene {
    let mut scene = Scene::brief(Sandbox::empty());
    scene.write("profiles/f.yaml", inheriting("F", &["G"]));
    scene.write("profiles/g.yaml", g);
    scene.memkit("profile build f");
    scene
}

#[test]
fn a_circle_of_parents_is_an_error() {
    assert_snapshot!(build_with_parent(&inheriting("G", &["F"])));
}

#[test]
fn a_missing_parent_is_an_error() {
    assert_snapshot!(build_with_parent(&inheriting("G", &["H"])));
}

#[test]
fn a_key_given_twice_is_an_error() {
    assert_snapshot!(build_with_parent("G:\n  a: 1\n  a: 2\n"));
}

#[test]
fn broken_yaml_is_an_error() {
    assert_snapshot!(build_with_parent("G:\n  a: [\n"));
}

#[test]
fn an_unknown_relation_is_an_error() {
    let parent = inheriting("G", &["F"]).replace("inherits", "likes");
    assert_snapshot!(build_with_parent(&parent));
}

#[test]
fn aliases_that_multiply_are_an_error() {
    let levels = numbered_lines(11, |below| {
        let level = below + 1;
        format!("  a{level}: &a{level} [{}]", format!("*a{below}, ").repeat(9))
    });
    assert_snapshot!(build_with_parent(&format!("G:\n  a0: &a0 [x]\n{levels}")));
}

#[test]
fn endless_nesting_is_an_error() {
    assert_snapshot!(build_with_parent(&format!("G:\n  a: {}", "[".repeat(50_000))));
}

#[test]
fn the_name_of_a_profile_cannot_be_a_path() {
    assert_snapshot!(Scene::brief(Sandbox::empty()).memkit("profile use ../x"));
}

const DEBUG: &str = "help me debug this failing Kubernetes deployment";
const OBSERVATION: &str = "built-in/engineer.yaml:13";

fn as_developer() -> Sandbox {
    let sandbox = Sandbox::example();
    sandbox.ok("profile use developer");
    sandbox
}

#[test]
fn observations_come_only_while_their_profile_is_in_use() {
    let sandbox = Sandbox::example();
    sandbox.ask(DEBUG).assert_silent();
    sandbox.ok("profile use developer");
    assert_eq!(sandbox.ask(DEBUG).entries(), [OBSERVATION]);
    sandbox.ok("profile use --off");
    sandbox.ask(DEBUG).assert_silent();
}

#[test]
fn a_profile_is_silent_on_chat() {
    as_developer().ask("thanks").assert_silent();
}

#[test]
fn an_observation_comes_once_until_a_compaction() {
    let sandbox = as_developer();
    assert_eq!(sandbox.say(DEBUG).entries(), [OBSERVATION]);
    sandbox.say(DEBUG).assert_silent();
    sandbox.start("compact");
    assert_eq!(sandbox.say(DEBUG).entries(), [OBSERVATION]);
}

#[test]
fn observations_come_after_the_notes() {
    let mut scene = Scene::brief(as_developer());
    assert_snapshot!(scene.prompt("run the database migration on production"));
}

#[test]
fn the_briefing_names_the_profile_in_use() {
    let mut scene = Scene::brief(Sandbox::new());
    scene.ok("profile use developer");
    assert_snapshot!(scene.session_start("startup"));
}

#[test]
fn the_list_marks_the_profile_in_use() {
    let unused = Sandbox::example().ok("profile list");
    let marked = unused.replace("developer  12 observations", "developer  12 observations, in use");
    assert_eq!(as_developer().ok("profile list"), marked);
}

fn feeding(bird: &str) -> String {
    format!(
        "MINE:\n  a:\n    observations: [Feed the {bird} daily]\n    \
         system_feelings: {{vertigo: {{physical: Spinning rooms}}}}\n"
    )
}

/// The example pack, with a profile from the user's own folder in use.
fn with_own_profile() -> Scene {
    let scene = Scene::brief(Sandbox::example());
    scene.write(scene.own("profiles/mine.yaml"), feeding("condor"));
    scene.ok("profile use mine");
    scene
}

#[test]
fn a_profile_of_the_user_is_recalled() {
    assert_snapshot!(with_own_profile().prompt("feed the condor"), @r#"
    prompt: feed the condor
    <memory>…
    <entry source="$HOME/memkit/profiles/mine.yaml" line="3" kind="observation">
    Feed the condor daily (MINE > a)
    </entry>
    </memory>
    [to the user] memkit: recalled an observation of MINE
    "#);
}

#[test]
fn a_profile_of_the_project_takes_over_and_an_edit_counts_at_once() {
    let scene = with_own_profile();
    assert_eq!(scene.ask("feed the condor").entries().len(), 1);

    for bird in ["falcon", "parrot"] {
        scene.write("profiles/mine.yaml", feeding(bird));
        assert_eq!(scene.column("search feed", "body"), [format!("Feed the {bird} daily")]);
        assert_eq!(scene.ask(&format!("feed the {bird}")).entries(), ["profiles/mine.yaml:3"]);
    }
}

#[test]
fn search_finds_a_feeling() {
    assert_snapshot!(with_own_profile().memkit("search spinning"), @r"
    $ memkit search spinning
    $HOME/memkit/profiles/mine.yaml:4  a > system_feelings > vertigo  (observation)
        vertigo (physical: Spinning rooms)
    ");
}

#[test]
fn a_broken_profile_is_reported_and_hides_no_note() {
    let scene = with_own_profile();
    scene.write("profiles/mine.yaml", "MINE: [");

    let reply = scene.ask(MIGRATE);
    assert_eq!(reply.entries(), [BACKUP_NOTE]);
    assert_snapshot!(reply.notice().unwrap());
}
