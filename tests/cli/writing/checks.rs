//! Checks are saved, shown, changed and kept wherever a guard is.

use serde_json::{Value, json};

use crate::mcp::Client;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::reply::{tool_event, with};
use crate::support::sandbox::{Layout, Sandbox, token};

const LINT: &str = "{at: {run: git push}, unless: {run: make lint}}";
const PRINT: &str = r"{at: {edit: '*.py', has: '\bprint\(|pdb'}, guard: deny}";
const BROKEN: &str = "---\nname: Rule: old\nchecks:\n  - at: {edit: *.py}\n  - at: {run: make}\n\
    ---\nText.\n\n**Why:** y\n";

fn lint() -> Value {
    json!({"at": {"run": "git push"}, "unless": {"run": "make lint"}})
}

fn print() -> Value {
    json!({"at": {"edit": "*.py", "has": r"\bprint\(|pdb"}, "guard": "deny"})
}

fn option(check: &str) -> String {
    format!("--check {}", shlex::try_quote(check).unwrap())
}

fn checks(sandbox: &Sandbox, id: &str) -> Value {
    sandbox.json(&format!("show {id}"))["triggers"]["checks"].take()
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, arguments: &str, words: &str) {
    let before = sandbox.files();
    assert_has(&sandbox.run(arguments).err, words);
    assert_eq!(sandbox.files(), before);
}

/// Adds checks to the entry `id`, and takes them off again.
#[track_caller]
fn assert_takes_checks(sandbox: &Sandbox, id: &str) {
    let before = sandbox.json(&format!("show {id}"));
    let reply = sandbox.ok(&format!("edit {id} {} {}", option(LINT), option(PRINT)));
    assert_has(&reply, "A new check is a guard (deny): tell the user");
    assert_eq!(checks(sandbox, id), json!([lint(), print()]));
    assert_has(&sandbox.ok(&format!("show {id}")), &format!("check 1: {LINT}\ncheck 2: {PRINT}"));

    assert_lacks(&sandbox.ok(&format!("edit {id} --cue other")), "new check");
    sandbox.ok(&format!("edit {id} --drop-check 1 --drop-cue other"));
    assert_eq!(checks(sandbox, id), json!([print()]));
    sandbox.ok(&format!("edit {id} --no-checks"));
    assert_eq!(sandbox.json(&format!("show {id}")), before);
}

#[test]
fn any_entry_takes_checks_in_every_layout() {
    for sandbox in Layout::ALL.map(Sandbox::with_layout) {
        for (line, id) in [
            ("note Apples --why y --command make --guard ask", "apples"),
            ("decide Berries --why y", "berries"),
            ("wait Cherries --owner Sam", "cherries"),
            ("note Damsons --why y --private", "damsons"),
            ("--global note Elders --why y", "elders"),
        ] {
            sandbox.ok(line);
            assert_takes_checks(&sandbox, id);
        }
    }
}

#[test]
fn so_do_rows_and_files_with_other_line_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/a.md", "\u{feff}---\r\nName: Apples\r\n---\r\nText.\r\n");
    assert_takes_checks(&sandbox, "apples");
    for table in
        ["| Item | Owner |\n|--|--|\n| Figs | Sam |\n", "| Item | Checks |\n|--|--|\n| Figs | |\n"]
    {
        sandbox.write("WAITING.md", table);
        assert_takes_checks(&sandbox, "figs");
    }
}

#[test]
fn every_way_to_save_one_gives_the_same() {
    for sandbox in Layout::ALL.map(Sandbox::with_layout) {
        sandbox.ok(&format!("note Apples --why y {}", option(LINT)));
        let note = "---\nname: Berries\nchecks:\n  - at: {run: git push}\n    unless:\n      \
            run: make lint\n---\nBerries.\n\n**Why:** y\n";
        sandbox.piped("note -", note).ok();
        for title in ["Cherries", "Damsons", "Elders", "Figs"] {
            sandbox.ok(&format!("note {title} --why y"));
        }
        assert_has(&sandbox.ok(&format!("cue cherries {}", option(LINT))), "Added 1 check to");
        sandbox.piped("cue --from -", &json!({"damsons": {"checks": [lint()]}}).to_string()).ok();
        assert_has(&sandbox.ok(&format!("note Elders --why y {}", option(LINT))), "Already saved");

        let mut client = Client::start(&sandbox);
        client.call("edit", json!({"id": "figs", "checks": json!([lint()]).to_string()}));
        let mut padded = lint();
        (padded["after"], padded["at"]["has"]) = (json!({"run": "", "reply": false}), json!(""));
        client.call("note", json!({"title": "Grapes", "why": "y", "checks": [padded]}));
        for id in ["apples", "berries", "cherries", "damsons", "elders", "figs", "grapes"] {
            assert_eq!(checks(&sandbox, id), json!([lint()]), "{id}");
        }
    }
}

#[test]
fn a_check_moves_with_its_entry_and_is_no_news_there() {
    for sandbox in Layout::ALL.map(Sandbox::with_layout) {
        sandbox.ok(&format!("note Apples --why y {}", option(PRINT)));
        for change in ["--private", "--shared", "--text 'Apples, ripe ones'"] {
            assert_lacks(&sandbox.ok(&format!("edit apples {change}")), "new check");
            assert_eq!(checks(&sandbox, "apples"), json!([print()]), "{change}");
        }
    }
}

#[test]
fn a_check_that_can_not_work_is_refused_by_every_route() {
    let sandbox = Sandbox::new();
    sandbox.ok("note Apples --why y");
    let secret = format!("{{at: {{run: curl, has: {}}}}}", token());
    for (check, cause) in [
        ("{at: {edit: *.py}}", "needs single quotes"),
        ("{at: {edit: a, has: 'f('}}", "doesn't compile"),
        ("{at: {run: ' '}}", "is empty"),
        ("", "can't be read"),
        (&secret, "holds a secret"),
        ("{at: {run: a, has: '<private>b</private>'}}", "<private>"),
    ] {
        for command in ["note Berries --why y", "cue apples", "edit apples"] {
            assert_refused(&sandbox, &format!("{command} {}", option(check)), cause);
        }
    }
    assert_has(&sandbox.piped("note -", BROKEN).err, "needs single quotes");
    let arguments = json!({"title": "Berries", "why": "y", "checks": [{"at": "git push"}]});
    assert_has(&Client::start(&sandbox).call("note", arguments).to_string(), "a step needs");

    for command in
        ["note Berries --why y --guard deny", "cue apples --guard once", "edit apples --guard ask"]
    {
        assert_refused(&sandbox, &format!("{command} {}", option(LINT)), "has its own `guard`");
    }
    assert_refused(&sandbox, &format!("cue apples {}", option(PRINT)), "ask the user");
    assert_refused(&sandbox, "edit apples --drop-check 1", "it has: none");
}

#[test]
fn a_broken_check_is_named_by_doctor_and_outlives_other_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/a.md", BROKEN);
    let report = sandbox.run("doctor").out;
    for part in ["memory/a.md", "at: {edit: *.py}", "needs single quotes"] {
        assert_has(&report, part);
    }
    assert_has(&sandbox.ok("show memory/a.md"), "stops nothing");

    sandbox.ok("edit memory/a.md --text Other --drop-check '{at: {run: make}}'");
    sandbox.ok(&format!("cue memory/a.md {}", option(LINT)));
    assert_has(
        &sandbox.read("memory/a.md"),
        "checks:\n  - at: {edit: *.py}\n  - at: {run: git push}",
    );

    let mut client = Client::start(&sandbox);
    let mut drop =
        |number| client.call("edit", json!({"id": "memory/a.md", "drop_checks": [number]}));
    assert_has(&drop(2).to_string(), "has a check, which this would lift");
    drop(1);
    assert_eq!(checks(&sandbox, "memory/a.md"), json!([lint()]));
}

#[test]
fn an_agent_may_make_a_check_firmer_and_never_weaker() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("note Apples --why y --path 'a/**' {}", option(LINT)));
    let mut client = Client::start(&sandbox);
    for (guard, kept) in [("deny", "deny"), ("ask", "deny"), ("once", "deny")] {
        let check = with(lint(), json!({"guard": guard}));
        client.call("edit", json!({"id": "apples", "checks": [check]}));
        assert_eq!(checks(&sandbox, "apples"), json!([with(lint(), json!({"guard": kept}))]));
    }
    let reply = client.call("edit", json!({"id": "apples", "drop_paths": ["a/**"]}));
    assert_has(&reply.to_string(), "Changed");
    assert_refused(&sandbox, "note Berries --why y --replaces apples", "--no-checks");
}

#[test]
fn a_secret_in_a_check_is_never_shown() {
    let (sandbox, key) = (Sandbox::new(), token());
    let steps = [format!("run: curl {key}"), format!("run: a, has: {key}"), format!("{key}: a")];
    let list = steps.map(|step| format!("  - at: {{{step}}}\n")).concat();
    sandbox.write("memory/a.md", format!("---\nchecks:\n{list}---\nText.\n"));
    for command in ["show memory/a.md", "list --json", "doctor", "edit memory/a.md --drop-check 9"]
    {
        let output = sandbox.run(command);
        assert_lacks(&(output.out + &output.err).to_lowercase(), &key.to_lowercase());
    }
    assert_has(&sandbox.run("doctor").out, "a pattern holds a secret");
}

#[test]
fn a_documents_check_has_a_line_of_its_own_and_outlives_its_heading() {
    let sandbox = Sandbox::new();
    let filler = "Some words. ".repeat(100);
    let sections = ["Setup", "Style", "Releases"].map(|it| format!("## {it}\n{it}. {filler}\n\n"));
    sandbox.write("docs/guide.md", format!("# Guide\n\n{}", sections.concat()));
    sandbox.write(".memkit.toml", "sources = ['docs']\n");
    assert_takes_checks(&sandbox, "style");
    sandbox.ok(&format!("cue releases 'ship it' {}", option(LINT)));
    let name = "- docs/guide.md > Releases";
    let lines = format!("{name} (cues: ship it)\n{name} (checks: `{LINT}`)\n");
    assert_has(&sandbox.read("memory/_source-cues.md"), &lines);

    sandbox.edit("docs/guide.md", "Releases", "Shipping");
    sandbox.ok("cue setup 'get started'");
    assert_eq!(checks(&sandbox, "setup"), json!([lint()]));
    sandbox.ok("edit setup --no-checks");
    assert_lacks(&sandbox.read("memory/_source-cues.md"), "checks");

    sandbox.append("memory/_source-cues.md", "- docs/guide.md > Style (checks: {at: {rn: a}})\n");
    assert_eq!(sandbox.run("doctor").out.matches("`rn` is not").count(), 1);
}

#[test]
fn the_user_is_told_of_a_new_check() {
    let sandbox = Sandbox::new();
    sandbox.start("startup");
    sandbox.ok(&format!("note x --why y {} {}", option(LINT), option(PRINT)));
    let call = tool_event("Bash", json!({"command": "memkit note x"}));
    let reply = sandbox.hook(with(call, json!({"hook_event_name": "PostToolUse"})));
    assert_has(reply.notice().unwrap(), "new check: \"x\"");
    assert_has(reply.notice().unwrap(), "new check (deny): \"x\", which stops `{at: {edit:");
}
