//! The `seven` and `seed` layouts, and a chat without hooks.

use serde_json::json;

use crate::sandbox::*;

const MEM: &str = "mem_ada.md";

#[test]
fn seven_reads_what_was_typed_by_hand() {
    let sandbox = Sandbox::with_layout("seven");
    sandbox.write("05-decisions.md", "3 Sept: switch flour supplier to Alder Mill, because of price; provisional until the first two deliveries\n1 Aug: close on Mondays, because they lose money\n");
    sandbox
        .write(
            "06-open-loops.md",
            "confirm Alder Mill's invoice terms, owner: you, blocked until their reply\n",
        )
        .write("03-glossary.md", "The early: the 04:30 bake.\nLevain: our starter.\n");
    has(
        &sandbox.ask("Draft an email to the flour supplier"),
        &["Alder Mill", "kind=\"decision\" date=\"3 Sept\" status=\"provisional\""],
        &["Mondays"],
    );
    sandbox.ok(&["wait", "Order trays"]);
    assert_eq!(
        sandbox.column(&["list"], "kind"),
        ["note", "note", "decision", "decision", "waiting", "waiting"]
    );
    assert_eq!(sandbox.column(&["list", "--kind", "waiting"], "owner"), ["you", ""]);
    sandbox.ok(&["done", "invoice terms"]);
    has(&sandbox.ok(&["tidy"]), &["1 done item"], &[]);
    std::fs::remove_file(sandbox.root.join("02-rules.md")).unwrap();
    has(
        &sandbox.ok(&["prompt", "open", "--task", "the email"]),
        &[
            "1. 01-role.md (empty)\n2. 02-rules.md (missing)\n3. 03-glossary.md\n",
            "the email",
            "go-ahead",
        ],
        &[],
    );
    has(&sandbox.ok(&["prompt", "close"]), &["[CHECK]", "07-handoff.md"], &["lessons"]);
    has(&sandbox.ok(&["prompt", "paste"]), &["Alder Mill", "Levain"], &[]);
}

#[test]
fn headings_and_wrapped_lines_keep_their_sense() {
    let sandbox = Sandbox::with_layout("seven");
    sandbox.write(
        "02-rules.md",
        "# Rules\nSam does not want us to\nsend invoices on Fridays.\n\n## Never\n- Email customers directly\n",
    );
    sandbox.write(
        "05-decisions.md",
        "## Use Vite for bundling\nIt is quick.\n\n### Turned down\n- Webpack\n\n## Use Jest\nStatus: rejected\n",
    );
    sandbox.write(
        "06-open-loops.md",
        "- ~~Ask Bob~~ Ask Carla\n- [x] Migrate\n  - [ ] Drop the old tables\n",
    );
    sandbox.ok(&["note", "Greet the kestrel warmly", "--why", "manners"]);
    has(&sandbox.ask("email customers directly"), &["Email customers directly\n(Never)"], &[]);
    has(&sandbox.ask("greet the kestrel"), &["warmly"], &["Never"]);
    has(&sandbox.ask("send invoices on Fridays"), &["does not want us to\nsend"], &[]);
    assert_eq!(sandbox.column(&["list", "--kind", "decision"], "status"), ["final", "superseded"]);
    sandbox.ok(&["decide", "Ship plain modules", "--why", "no build", "--replaces", "vite"]);
    has(&sandbox.ok(&["tidy"]), &["2 superseded entries"], &["done item"]);
    has(&sandbox.ask("use Vite for bundling"), &["plain modules"], &["Webpack"]);
    assert_eq!(sandbox.column(&["list", "--kind", "waiting"], "status"), ["open", "done", "open"]);
}

#[test]
fn the_briefing_gives_the_files_only_where_the_client_does_not() {
    for layout in ["seven", "seed"] {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok(&["note", "Greet the kestrel", "--why", "manners", "--path", "birds/**"]);
        sandbox.ok(&["close", "--summary", "Fed the otter.", "--next", "Rest.", "--yes"]);
        has(&sandbox.start("startup"), &["written today"], &["kestrel", "otter"]);
        has(&context(&sandbox.tool("Read", "birds/a")), &["kestrel"], &[]);
        sandbox.ok(&["uninstall"]);
        has(&sandbox.start("clear"), &["kestrel", "otter"], &[]);
    }
}

#[test]
fn the_answers_fill_both_seed_files() {
    let sandbox = Sandbox::empty();
    let init =
        |answers: &str| sandbox.piped(&["init", "--layout", "seed", "--answers", "-"], answers);
    let answers = "project = 'A bakery'\nname = 'Ada'\nshort_name = 'ada'\nowner = 'Sam'\nmandate = 'Keep the books.'\naccess = 'the till'\nphase = 'Opening'\nscope = ['In: bread']\nflags = ['Find a mill']\ndecisions = 'Rent the corner shop'\n";
    init(&answers.replace("owner = 'Sam'\n", "")).fails(1, "owner");
    init(&answers.replace("'ada'", "'../ada'")).fails(1, "short_name");
    init(answers).ok();
    assert_eq!(
        sandbox.column(&["list"], "body"),
        ["In: bread", "Rent the corner shop", "Find a mill"]
    );
    has(
        &sandbox.read("prompt_ada.md"),
        &["You are Ada", "the till", "6. ", "close session", "is this major?"],
        &["{{"],
    );
    has(&sandbox.read("CLAUDE.md"), &["@prompt_ada.md\n@mem_ada.md\n"], &[]);
}

#[test]
fn nothing_but_seed_add_touches_the_seed() {
    let sandbox = Sandbox::with_layout("seed");
    sandbox.ok(&["seed", "add", "I count twice."]);
    sandbox.commit();
    sandbox.ok(&["seed", "add", "I say what I don't know."]);
    sandbox.ok(&["doctor"]);
    let content = sandbox.read(MEM);
    let refused = |tool: &str, mut input: serde_json::Value| {
        input["file_path"] = json!(sandbox.root.join(MEM));
        sandbox
            .hook(json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}))
            ["hookSpecificOutput"]["permissionDecision"]
            == "deny"
    };
    assert!(
        refused("Edit", json!({"old_string": "twice", "new_string": "once"}))
            && refused("Edit", json!({"old_string": "## seed", "new_string": "## old"}))
            && refused("Write", json!({"content": ""}))
    );
    assert!(
        !refused("Edit", json!({"old_string": "## Scope", "new_string": "## Scope\n- Bread"}))
            && !refused("Write", json!({"content": content}))
    );
    sandbox
        .run(&["note", "I guess", "--why", "x", "--replaces", "count twice"])
        .fails(1, "in the seed");
    sandbox.run(&["cue", "count twice", "x"]).fails(1, "in the seed");
    has(
        &sandbox.write(MEM, content.replace("twice", "once")).run(&["doctor"]).out,
        &["the seed differs"],
        &[],
    );
}

#[test]
fn lessons_are_ten_and_a_respawn_carries_those_named() {
    let sandbox = Sandbox::with_layout("seed");
    sandbox.ok(&["seed", "add", "I count twice."]);
    sandbox.run(&["seed", "lesson", "1\n2\n3\n4\n5\n6"]).fails(1, "5 is the most");
    (0..10)
        .for_each(|n| _ = sandbox.ok(&["seed", "lesson", &format!("Lesson l{n}x\nsecond line")]));
    sandbox.run(&["seed", "lesson", "One more"]).fails(1, "--replaces");
    sandbox.ok(&["seed", "lesson", "One more", "--replaces", "l0x"]);
    sandbox.ok(&["seed", "respawn", "l3x", "one more", "--yes"]);
    assert_eq!(sandbox.column(&["list"], "title"), ["Lesson l3x", "One more", "I count twice."]);
    ["l0x", "l5x"].iter().for_each(|word| {
        assert_eq!(sandbox.column(&["search", "--archive", word], "kind"), ["note"])
    });
}

#[test]
fn five_hundred_closes_stay_within_the_limit_and_lose_nothing() {
    let sandbox = Sandbox::with_layout("seed");
    sandbox.ok(&["seed", "add", "I count twice.\n\n  And ## keep this."]);
    sandbox.ok(&["wait", "Find a mill"]);
    let start = sandbox.read(MEM);
    let (seed, flag) = (
        &start[start.find("## seed").unwrap()..],
        start.lines().find(|line| line.contains("Find a mill")).unwrap(),
    );
    for n in 0..500 {
        let finished =
            if n > 0 { format!("## Finished\n- flag{}x\n", n - 1) } else { String::new() };
        let document = format!(
            "## Summary\nsum{n}x\n## Next\nGo on.\n## Narrative\nstory{n}x\n## Decisions\n- minor{n}x. Why: y\n- big{n}x. Why: y (major)\n## New items\n- flag{n}x\n{finished}"
        );
        sandbox.piped(&["close", "-", "--yes"], &document).ok();
        let content = sandbox.read(MEM);
        assert!(
            content.ends_with(seed)
                && content.contains(flag)
                && content.lines().count() - seed.lines().count() - 2 <= 750,
            "close {n}"
        );
    }
    let content = sandbox.read(MEM);
    assert!(
        (0..500).all(|n| content.contains(&format!("big{n}x")))
            && !content.contains("story498x")
            && content.contains("story499x")
    );
    for kind in ["sum", "story", "minor", "flag"] {
        let cleared: Vec<String> = (0..500)
            .map(|n| format!("{kind}{n}x"))
            .filter(|word| !content.contains(word))
            .collect();
        assert!(cleared.len() > 200, "{kind}");
        has(
            &sandbox.ok(&["search", "--archive", "--json", "-n", "2000", &cleared.join(" ")]),
            &cleared.iter().map(String::as_str).collect::<Vec<_>>(),
            &[],
        );
    }
}

#[test]
fn past_a_thousand_lines_nothing_is_written() {
    let sandbox = Sandbox::with_layout("seed");
    let before = sandbox
        .write(
            MEM,
            sandbox
                .read(MEM)
                .replace("## Suppliers\n", &format!("## Suppliers\n{}", "- A mill\n".repeat(1000))),
        )
        .files();
    let refused = sandbox.run(&["close", "--summary", "x", "--next", "y", "--yes"]);
    has(&refused.err, &["Suppliers 1002"], &[]);
    refused.fails(1, "Cannot write to memory, line limit reached");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_chat_gives_the_seed_file_back() {
    let sandbox = Sandbox::with_layout("seed");
    sandbox.ok(&["seed", "add", "I count twice."]);
    sandbox.write(
        MEM,
        sandbox.read(MEM).replace(
            "## Suppliers\n",
            &format!("## Suppliers\n- Portal {}\n```\ncode\n```\n", token()),
        ),
    );
    let copy = || {
        let pasted = sandbox.ok(&["prompt", "paste"]);
        has(&pasted, &["six laws"], &[&token()]);
        pasted[pasted.find("<!-- memkit copy").unwrap()..pasted.rfind("````").unwrap()].to_owned()
    };
    let import = |reply: &str| sandbox.piped(&["seed", "import", "-", "--yes"], reply);
    import(&copy().replace("twice", "once")).fails(1, "alters the seed");
    import("Sorry, I can't.").fails(1, "no memory file");
    let old = copy();
    has(
        &import(&format!(
            "Here it is:\n\n```markdown\n{}```\nBye!",
            old.replace("## Scope\n", "## Scope\n- Cakes\n")
        ))
        .ok(),
        &["+- Cakes"],
        &[],
    );
    has(
        &sandbox.read(MEM),
        &["- Cakes", &token(), "```\ncode\n```"],
        &["memkit copy", "Bye", "Here it is"],
    );
    import(&old).fails(1, "older copy");
    import(&copy().replace("Cakes", "Tarts")).ok();
    let unmarked = sandbox.read(MEM);
    sandbox.ok(&["close", "--summary", "x", "--next", "y", "--yes"]);
    import(&unmarked).fails(1, "older copy");
}
