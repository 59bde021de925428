//! The private file in which learning passes say when notes apply.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::in_process::InProcess;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, text_under, token};

const NOTE: &str = "---\nname: Lint first\n---\nThe checks take twenty minutes.\n";
const LIST: &str = "# Decisions\n\n- Receipts go through Postmark\n- Totals are in cents\n";

fn when() -> Value {
    json!({"cues": ["quokka parade"], "paths": ["quokka/**"], "commands": ["quokka push"]})
}

fn with_note(sandbox: Sandbox) -> Sandbox {
    sandbox.write("memory/lint.md", NOTE);
    sandbox.write("memory/MEMORY.md", "- [Lint first](lint.md)\n");
    sandbox
}

/// The ids that a pass would ask about.
fn untended(sandbox: &Sandbox) -> Vec<String> {
    let digest = InProcess::new(sandbox).tend_digest(&[], 10_000);
    let notes = digest.text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    notes.map(|note| note["id"].as_str().unwrap().to_owned()).collect()
}

/// How many notes the `tend` of an answer tends, and how much of it is dropped.
fn apply(sandbox: &Sandbox, tend: &Value) -> (u64, usize) {
    let said = sandbox.piped("learn --apply - --json", &json!({"tend": tend}).to_string()).ok();
    assert_lacks(&said, "quagga");
    let outcome: Value = serde_json::from_str(&said).unwrap();
    (outcome["tended"].as_u64().unwrap(), outcome["dropped"].as_array().unwrap().len())
}

#[track_caller]
fn tend(sandbox: &Sandbox, id: &str) {
    assert_eq!(apply(sandbox, &json!({id: when()})), (1, 0), "{id}");
}

fn tended_file(sandbox: &Sandbox) -> PathBuf {
    let report: Value = serde_json::from_str(&sandbox.run("doctor --json").out).unwrap();
    PathBuf::from(report["private_folder"].as_str().unwrap()).join("tended.md")
}

fn fired(sandbox: &Sandbox) -> Vec<String> {
    let shown = sandbox.json("why --command 'quokka push'")["shown"].clone();
    let titles = shown.as_array().unwrap().iter().map(|entry| entry["title"].as_str().unwrap());
    titles.map(str::to_owned).collect()
}

#[test]
fn a_tended_note_comes_up_and_the_repository_is_as_it_was() {
    let sandbox = with_note(Sandbox::new());
    sandbox.ask("the quokka parade").assert_silent();
    let before = sandbox.files();
    tend(&sandbox, "memory/lint.md");
    assert_eq!(sandbox.files(), before);

    assert_has(sandbox.ask("the quokka parade").context(), "twenty minutes");
    assert_has(sandbox.bash("quokka push").context(), "twenty minutes");
    assert_has(&sandbox.ok("why --path quokka/a.rs"), "path `quokka/**`");
    assert_lacks(sandbox.start("startup").context(), "tend-memory");
    assert_eq!(sandbox.json("show lint")["tended_by_pass"], true);
    let page = sandbox.read(sandbox.ok("review").trim());
    assert_lacks(&page, "No cues");
    for said in [sandbox.ok("show lint"), sandbox.ok("why quokka parade"), page] {
        assert_has(&said, "by a learning pass");
    }
}

#[test]
fn a_hand_edit_counts_from_the_next_prompt() {
    let sandbox = with_note(Sandbox::new());
    tend(&sandbox, "memory/lint.md");
    let file = tended_file(&sandbox);
    assert_eq!(fired(&sandbox), ["Lint first"]);

    sandbox.write(&file, sandbox.read(&file).replace("quokka push", "wombat push"));
    sandbox.append(&file, "- memory/gone.md (commands: quokka push; guard: deny)\n");
    sandbox.bash("quokka push").assert_silent();
    assert_has(sandbox.bash("wombat push").context(), "twenty minutes");
    assert_lacks(&sandbox.run("doctor").out, "tended.md");
    std::fs::remove_file(file).unwrap();
    sandbox.bash("wombat push").assert_silent();
}

#[test]
fn every_kind_of_fact_is_tended_in_every_layout() {
    for layout in Layout::ALL {
        let sandbox = Sandbox::without_imports(layout);
        sandbox.ok("decide 'Totals are in cents' --why rounding");
        sandbox.ok("note 'My desk is by the window' --why light --private");
        sandbox.write(sandbox.built_in_memory("mail.md"), "Receipts go through Postmark.\n");
        sandbox.write("docs/guide.md", "# Guide\n\nStaging listens on 5432.\n");
        sandbox.write(".memkit.toml", "sources = [\"docs\"]\n");

        let ids = untended(&sandbox);
        assert!(ids.len() >= 4 && ids[ids.len() - 1] == "docs/guide.md", "{ids:?}");
        for id in &ids {
            tend(&sandbox, id);
        }
        assert_eq!(untended(&sandbox), [""; 0]);
        let listed = sandbox.json("list");
        let tended = listed.as_array().unwrap().iter().filter(|it| it["tended_by_pass"] == true);
        assert_eq!(tended.count(), ids.len());
    }
}

#[test]
fn it_holds_in_a_team_a_local_pack_and_another_worktree() {
    for option in ["", "--team", "--local"] {
        let mut sandbox = Sandbox::committed();
        sandbox.ok(&format!("init {option}"));
        sandbox.ok("note 'Lint first' --why slow");
        tend(&sandbox, &untended(&sandbox)[0]);
        sandbox.write("other.txt", "");
        sandbox.commit();
        sandbox.git("worktree add -q -b side ../side");
        sandbox.root = sandbox.root.with_file_name("side");
        assert_eq!(fired(&sandbox), ["Lint first"], "{option}");
    }
}

#[test]
fn a_bad_item_is_dropped_and_the_others_stand() {
    let sandbox = with_note(Sandbox::new());
    sandbox.ok("note 'No force' --why loss --command 'git push -f' --guard deny");
    sandbox.ok("wait 'Order flour'");
    let own = sandbox.home.join("vault/own.md");
    sandbox.write(&own, "My own page.\n");
    sandbox.write(sandbox.own("config.toml"), format!("sources = [{:?}]\n", own.to_str().unwrap()));
    sandbox.write(sandbox.own("memory/global.md"), "For every project.\n");
    assert_eq!(untended(&sandbox), ["memory/lint.md"]);

    let global = sandbox.own("memory/global.md");
    let item = sandbox.json("show flour");
    let open_item = format!("WAITING.md:{}", item["line"]);
    let bad = [own.to_str().unwrap(), global.to_str().unwrap(), "memory/no-force.md", &open_item];
    let mut items = Vec::from_iter(bad.map(|id| json!({"id": id, "cues": ["quagga"]})));
    items.extend([json!(7), json!({"id": "Lint first", "cues": ["quagga"]})]);
    items.push(json!({"id": "memory/lint.md", "cues": [token()], "commands": ["quokka push"]}));
    items.push(json!({"id": "memory/lint.md", "cues": ["quagga"]}));

    assert_eq!(apply(&sandbox, &json!(items)), (1, 8));
    let file = tended_file(&sandbox);
    assert!(sandbox.read(&file).ends_with("\n\n- memory/lint.md (commands: quokka push)\n"));

    sandbox.append(&file, &format!("- {} (commands: quokka push)\n", own.display()));
    assert_eq!(fired(&sandbox), ["Lint first"]);
}

#[test]
fn a_digest_keeps_to_its_size_and_leaves_out_what_is_private() {
    let sandbox = with_note(Sandbox::new());
    sandbox.write("memory/key.md", format!("The key is {} <private>quagga</private>.\n", token()));
    sandbox.write("memory/pay.md", "<private>\n\n# Quagga pay\n\nquagga\n</private>\n\nPaid.\n");
    sandbox.append("memory/MEMORY.md", "\n<private>\n\n- A quagga\n- Its foal\n\n</private>\n");
    let memory = InProcess::new(&sandbox);

    let whole = memory.tend_digest(&[], 10_000);
    for hidden in ["uagga", "foal", &token()] {
        assert_lacks(&whole.text, hidden);
    }
    let first = memory.tend_digest(&[], 30);
    assert_eq!((&first.keys[..], whole.keys.len()), (&whole.keys[..1], 3), "{}", whole.text);
    assert_eq!(memory.tend_digest(&first.keys, 10_000).keys, whole.keys[1..]);
}

#[test]
fn no_change_to_an_entry_copies_what_the_pass_said() {
    let sandbox = with_note(Sandbox::without_imports(Layout::Seven));
    sandbox.write("05-decisions.md", LIST);
    sandbox.write("docs/guide.md", "# Guide\n\nStaging listens on 5432.\n");
    sandbox.write(".memkit.toml", "sources = [\"docs\"]\n");
    sandbox.ok("note 'My desk is by the window' --why light --private");
    let ids = untended(&sandbox);
    for id in &ids {
        tend(&sandbox, id);
    }

    // An id that was offered for an item still names it.
    sandbox.ok(&format!("edit {} --why deliverability", ids[0]));
    for command in [
        "edit desk --shared",
        "edit lint --title 'Lint early'",
        "cue docs/guide.md 'which port'",
        "cue 'in cents' 'a cent off'",
        "doctor --fix --json",
        "tidy --yes",
    ] {
        assert_eq!(sandbox.run(command).err, "", "{command}");
    }
    assert_lacks(&text_under(&sandbox.root), "quokka");
    for own in ["docs/guide.md", "'in cents'"] {
        assert_eq!(sandbox.json(&format!("show {own}"))["triggers"]["commands"], json!([]));
    }
}

#[test]
fn a_purge_reaches_the_lines_of_a_pass() {
    for (id, commands) in [
        ("memory/lint.md", &["forget memory/lint.md --purge --yes"][..]),
        ("memory/lint.md", &["forget lint", "forget memory/lint.md --purge --yes"]),
        ("memory/lint.md", &["forget 'quokka parade' --purge --yes"]),
        ("05-decisions.md:3", &["forget Postmark --purge --yes"]),
        ("05-decisions.md:3", &["forget Postmark", "forget Postmark --purge --yes"]),
    ] {
        let sandbox = with_note(Sandbox::without_imports(Layout::Seven));
        sandbox.write("05-decisions.md", LIST);
        apply(&sandbox, &json!({"05-decisions.md:4": {"cues": ["a cent off"]}}));
        tend(&sandbox, id);
        assert_eq!(fired(&sandbox).len(), 1);
        for command in commands {
            sandbox.ok(command);
        }
        assert_lacks(&text_under(&sandbox.home), "quokka");
        assert_has(&sandbox.read(tended_file(&sandbox)), "a cent off");
    }
}
