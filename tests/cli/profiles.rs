//! Behaviour profiles: compiling them, and recalling their observations.

use crate::sandbox::*;

fn inheriting(name: &str, parents: &[&str]) -> String {
    format!(
        "{name}:\n  relations:\n{}",
        parents
            .iter()
            .map(|parent| format!("    - target: {parent}\n      type: inherits\n"))
            .collect::<String>()
    )
}

#[test]
fn compiles_by_the_frameworks_rules() {
    let sandbox = Sandbox::empty();
    let top = "    - {target: NOWHERE, type: extends}\n    - {target: NOWHERE}\n  z:\n    description: dropped\n    list: ['{{settings.a.b}} {{settings.l}} {{settings.a}} {{ settings.a.b }}', {description: '{{settings.l}}'}, no, 2]\n  description: é {{settings.l}}\nIGNORED: {}\n";
    sandbox
        .write("p/top.yaml", inheriting("TOP", &["LEFT", "Right"]) + top)
        .write("p/left.yaml", inheriting("LEFT", &["BASE"]))
        .write("p/right.yaml", inheriting("RIGHT", &["BASE"]));
    sandbox
        .write("p/common/base.yaml", "ROOT:\r\n  k: v\r\n")
        .write("s.yaml", "settings:\n  a: {b: 7}\n  l: [x, y]\n");
    let expected = r#"{"framework-methodology":"Framework Memory Data","memory":{"TOP":{"description":"é {{settings.l}}","z":{"list":["7 x,y {{settings.a}} {{ settings.a.b }}",{"description":"{{settings.l}}"},"no",2]},"inherits":["LEFT","Right"]},"RIGHT":{"inherits":["BASE"]},"LEFT":{"inherits":["BASE"]},"ROOT":{"k":"v"}},"version":"1.2.1"}"#;
    sandbox.ok(&[
        "profile",
        "build",
        "TOP",
        "--dir",
        "p",
        "--settings",
        "s.yaml",
        "-o",
        "memory.json",
    ]);
    assert_eq!(sandbox.read("memory.json"), format!("{expected}\n"));
}

#[test]
fn errors_name_the_file_the_line_and_the_chain() {
    let sandbox = Sandbox::empty();
    let bomb: String = (1..12)
        .map(|n| format!("  a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)))
        .collect();
    sandbox.write("profiles/f.yaml", inheriting("F", &["G"]));
    for (parent, place, chain) in [
        (inheriting("G", &["F"]), "profiles/g.yaml:3", "F → G → F"),
        (inheriting("G", &["H"]), "profiles/g.yaml:3", "F → G → H"),
        ("G:\n  a: 1\n  a: 2\n".into(), "profiles/g.yaml:3", "F → G"),
        ("G:\n  a: [\n".into(), "profiles/g.yaml:", "F → G"),
        (inheriting("G", &["F"]).replace("inherits", "likes"), "profiles/g.yaml:4", "F → G"),
        (format!("G:\n  a0: &a0 [x]\n{bomb}"), "profiles/g.yaml:", "F → G"),
        (format!("G:\n  a: {}", "[".repeat(50_000)), "profiles/g.yaml:", "F → G"),
    ] {
        let refused = sandbox.write("profiles/g.yaml", parent).run(&["profile", "build", "f"]);
        has(&refused.err, &[place], &[]);
        refused.fails(1, chain);
    }
    sandbox.run(&["profile", "use", "../x"]).fails(1, "no profile");
}

#[test]
fn observations_come_when_they_apply_and_after_the_notes() {
    let sandbox = Sandbox::copy_of("example");
    let debug = "help me debug this failing Kubernetes deployment";
    assert_eq!(sandbox.ask(debug), "");
    sandbox.ok(&["profile", "use", "developer"]);
    has(&sandbox.start("startup"), &["Active profile: DEVELOPER → ENGINEER → COLLABORATION"], &[]);
    let shown = sandbox.say(debug);
    assert!(
        (1..=3).contains(&shown.matches("kind=\"observation\"").count())
            && shown.contains("ENGINEER > "),
        "{shown}"
    );
    assert_eq!(sandbox.say(debug) + &sandbox.say("thanks"), "");
    sandbox.start("compact");
    assert_eq!(sandbox.say(debug), shown);
    let both = sandbox.ask("run the database migration on production");
    assert!(both.find("Take a snapshot").unwrap() < both.find("kind=\"observation\"").unwrap());
    has(
        &sandbox.ok(&["profile", "list"]),
        &["developer  12 observations, in use", "└── engineer", "── temporal", "translator"],
        &[],
    );
    sandbox.ok(&["profile", "use", "--off"]);
    assert_eq!(sandbox.ask(debug), "");
}

#[test]
fn an_edit_counts_at_once_and_a_broken_profile_hides_no_note() {
    let sandbox = Sandbox::copy_of("example");
    let profile = |bird: &str| {
        format!(
            "MINE:\n  a:\n    observations: [Feed the {bird} daily]\n    system_feelings:\n      vertigo:\n        physical: Spinning rooms\n"
        )
    };
    sandbox
        .write(sandbox.own("profiles/mine.yaml"), profile("condor"))
        .ok(&["profile", "use", "mine"]);
    has(&sandbox.ask("feed the condor"), &["condor daily"], &[]);
    for bird in ["falcon", "parrot"] {
        has(
            &sandbox.write("profiles/mine.yaml", profile(bird)).ask(&format!("feed the {bird}")),
            &[bird],
            &[],
        );
    }
    has(&sandbox.ok(&["search", "spinning"]), &["vertigo"], &[]);
    sandbox.write("profiles/mine.yaml", "MINE: [");
    has(
        &sandbox
            .hook(
                serde_json::json!({"hook_event_name": "UserPromptSubmit", "prompt": "run the migration on production"}),
            )
            .to_string(),
        &["Take a snapshot", "profiles/mine.yaml"],
        &[],
    );
}
