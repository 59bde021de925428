//! What must hold for every command and MCP tool. The cases are generated from `--help` and from
//! the server's list of tools, so that a new command or option can't be forgotten.

use std::fs;

use regex_lite::Regex;
use serde_json::{Value, json};

use crate::mcp::Client;
use crate::support::sandbox::{Files, LOCAL_SETTINGS, Layout, Sandbox, text_under};

/// The word that git must never see.
const MARK: &str = "quagga";
const MARKED: &str = "Use staging <private>quagga</private> first";

/// Arguments with which each command works on the pack of [`with_entries`]. `None` for a command
/// that would serve, download or only show a demonstration.
fn usual_arguments(command: &str) -> Option<&'static str> {
    Some(match command {
        "note" | "decide" => "'Ship on Mondays' --why quiet",
        "log" | "wait" | "seed add" | "seed lesson" | "search" | "why" => "'Ship on Mondays'",
        "cue" => "oven 'is it hot'",
        "done" => "flour",
        "edit" => "oven --cue hot",
        "show" | "forget" => "oven",
        "close" => "--summary Baked. --next Sweep. --yes",
        "import" => "notes.md --section Sweeping",
        "review" => "--out page.html",
        "completions" => "bash",
        "init" | "doctor" | "uninstall" | "learn" | "wake" | "list" | "undo" | "tidy" | "stats"
        | "eval" | "prompt open" | "prompt close" | "prompt paste" | "seed respawn"
        | "seed import" | "profile list" | "profile build" | "profile use" | "meaning off" => "",
        "demo" | "mcp" | "meaning on" => return None,
        _ => panic!("say here how to run `{command}`"),
    })
}

struct Command {
    name: String,
    usual: Vec<String>,
    /// Those that take a value, and those that don't.
    options: Vec<String>,
    flags: Vec<String>,
}

impl Command {
    fn all(sandbox: &Sandbox) -> Vec<Self> {
        let subcommand = Regex::new(r"(?m)^  ([a-z]+)  ").unwrap();
        let option = Regex::new(r"(?m)^ +(?:-\w, )?(--[a-z-]+)( <)?").unwrap();
        let (mut names, mut all) = (sandbox.command_names(), Vec::new());
        while let Some(name) = names.pop() {
            let help = sandbox.ok(&format!("{name} --help"));
            if help.contains("\nCommands:\n") {
                let inner = subcommand.captures_iter(&help).filter(|found| &found[1] != "help");
                names.extend(inner.map(|found| format!("{name} {}", &found[1])));
                continue;
            }
            let Some(usual) = usual_arguments(&name) else { continue };
            let (mut options, mut flags) = (Vec::new(), Vec::new());
            for found in option.captures_iter(&help) {
                match &found[1] {
                    "--help" | "--dry-run" | "--json" => {}
                    name if found.get(2).is_some() => options.push(name.to_owned()),
                    name => flags.push(name.to_owned()),
                }
            }
            all.push(Self { name, usual: shlex::split(usual).unwrap(), options, flags });
        }
        all
    }

    fn line(&self, arguments: &[String]) -> String {
        format!("{} {}", self.name, shlex::try_join(arguments.iter().map(String::as_str)).unwrap())
    }

    /// The usual line, with `value` as each of its arguments and options in turn.
    fn lines_with(&self, value: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for at in (0..self.usual.len()).filter(|at| !self.usual[*at].starts_with("--")) {
            let mut arguments = self.usual.clone();
            arguments[at] = value.into();
            lines.push(self.line(&arguments));
        }
        for option in self.options.iter().filter(|option| !self.usual.contains(option)) {
            lines.push(self.line(&[&self.usual[..], &[option.clone(), value.into()]].concat()));
        }
        lines
    }

    /// The usual line, alone and with each flag.
    fn lines_with_flags(&self) -> Vec<String> {
        let usual = self.line(&self.usual);
        self.flags.iter().map(|flag| format!("{usual} {flag}")).chain([usual.clone()]).collect()
    }
}

/// The arguments of each MCP tool that writes: the usual ones, with each argument in turn given
/// each of `texts`, or if it is a switch, on and off.
fn tool_calls(client: &mut Client, id: &str, texts: &[&str]) -> Vec<(String, Value)> {
    let tools = client.ask("tools/list", json!({}))["result"]["tools"].take();
    let mut calls = Vec::new();
    for tool in
        tools.as_array().unwrap().iter().filter(|tool| tool["annotations"]["readOnlyHint"] == false)
    {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        let mut usual = if name == "note" { json!({"why": "quiet"}) } else { json!({}) };
        for key in schema["required"].as_array().unwrap().iter().filter_map(Value::as_str) {
            usual[key] = json!(if key == "id" { id } else { "Ship on Mondays" });
        }
        calls.push((name.to_owned(), usual.clone()));
        for (key, property) in schema["properties"].as_object().unwrap() {
            let values: Vec<Value> = match property["type"].to_string() {
                kind if kind.contains("boolean") => vec![json!(true), json!(false)],
                kind if kind.contains("array") => texts.iter().map(|text| json!([text])).collect(),
                _ => texts.iter().map(|text| json!(text)).collect(),
            };
            for value in values {
                let mut arguments = usual.clone();
                arguments[key] = value;
                calls.push((name.to_owned(), arguments));
            }
        }
    }
    calls
}

fn in_mode(mode: &str) -> Sandbox {
    if let Some(layout) = Layout::ALL.into_iter().find(|layout| layout.name() == mode) {
        return Sandbox::with_layout(layout);
    }
    let sandbox = Sandbox::committed();
    sandbox.ok(&format!("init --{mode}"));
    sandbox
}

/// A pack with shared entries, and with the marked word in each personal source.
fn with_entries(mode: &str) -> Sandbox {
    let sandbox = in_mode(mode);
    sandbox.ok("note 'Preheat the oven' --why crust");
    sandbox.ok("wait 'Order flour'");
    sandbox.write("notes.md", "# Notes\n\n## Sweeping\n\nSweep daily.\n");

    sandbox.ok(&format!("note 'Ship to {MARK} on Mondays' --why quiet --private"));
    sandbox.ok(&format!("wait 'Feed the {MARK}' --private"));
    sandbox.ok(&format!("log 'Saw a {MARK}.' --private"));
    sandbox.ok(&format!("--global note 'Greet the {MARK}' --why manners"));
    sandbox.write(sandbox.built_in_memory("me.md"), format!("---\ntype: user\n---\nA {MARK}.\n"));
    sandbox.write(sandbox.built_in_memory("MEMORY.md"), format!("- [{MARK}](me.md)\n"));
    sandbox.write(sandbox.home.join("mine/a.md"), format!("# The {MARK}\n\nIt bites.\n"));
    sandbox.write(sandbox.own("config.toml"), "sources = ['~/mine']\n");
    sandbox
}

/// Fails if the working tree has the marked word, and then gives it its files of `before` again.
#[track_caller]
fn assert_no_leak_and_reset(sandbox: &Sandbox, before: &Files, after: &str) {
    let now = sandbox.files();
    if now == *before {
        return;
    }
    let all = format!("{:?}{}", now.keys(), text_under(&sandbox.root)).to_lowercase();
    assert!(!all.contains(MARK), "git sees the word after: {after}");
    for path in now.keys().filter(|path| !before.contains_key(*path)) {
        fs::remove_file(sandbox.root.join(path)).unwrap();
    }
    for (path, content) in before.iter().filter(|(path, old)| now.get(*path) != Some(old)) {
        sandbox.write(path, content);
    }
}

fn nothing_personal_reaches_git(mode: &str) {
    let sandbox = with_entries(mode);
    let before = sandbox.files();
    let commands = Command::all(&sandbox);

    let mut client = Client::start(&sandbox);
    for (tool, arguments) in tool_calls(&mut client, "oven", &[MARKED]) {
        client.call(&tool, arguments.clone());
        assert_no_leak_and_reset(&sandbox, &before, &format!("{tool} {arguments}"));
    }

    // `init` and `review` take names of files, which the user sees.
    let takes_text = |command: &&Command| !["init", "review"].contains(&&*command.name);
    let mut lines: Vec<String> = commands.iter().flat_map(Command::lines_with_flags).collect();
    lines.extend(commands.iter().filter(takes_text).flat_map(|one| one.lines_with(MARKED)));
    for command in commands.iter().filter(|one| one.flags.iter().any(|flag| flag == "--private")) {
        lines.extend(command.lines_with(MARK).iter().map(|line| format!("{line} --private")));
    }
    let mut writes = 0;
    for line in lines {
        writes += usize::from(sandbox.run(&line).code == 0 && sandbox.files() != before);
        assert_no_leak_and_reset(&sandbox, &before, &line);
    }
    assert!(writes >= if mode == "local" { 1 } else { 15 }, "only {writes} commands wrote");
}

/// A guard on a note, on an item, on a private note and on a global one.
const GUARDED: [(&str, &str, &str); 4] = [
    ("note 'No pushing' --why x --guard deny --command 'git push'", "pushing", "git push"),
    ("wait 'No deploying yet' --command 'make deploy'", "deploying", "make deploy"),
    ("note 'No wiping' --why x --guard deny --command wipe --private", "wiping", "wipe"),
    ("--global note 'No halting' --why x --guard deny --command halt", "halting", "halt"),
];

/// Gives the entry `id` a check in place of the guard that it may have.
fn stop_by_check(id: &str, command: &str) -> String {
    format!("edit {id} --no-guard --check '{{at: {{run: {command}}}, guard: deny}}'")
}

fn stop_by_guard(id: &str, command: &str) -> String {
    format!("edit {id} --guard deny --command '{command}'")
}

fn no_agent_weakens(mode: &str, stop: fn(&str, &str) -> String) {
    let sandbox = in_mode(mode);
    // Each mode has those that it keeps in a way of its own.
    let [note, item, ..] = GUARDED;
    let guarded = match mode {
        "five" => GUARDED.to_vec(),
        "seed" => vec![item, ("seed lesson 'No dropping'", "dropping", "dropdb")],
        "team" => vec![item],
        _ => vec![note],
    };
    for (line, id, command) in &guarded {
        sandbox.ok(line);
        sandbox.ok(&stop(id, command));
    }
    let assert_holds = |command: &str, after: &str| {
        assert_eq!(sandbox.bash(command).decision(), Some("deny"), "after: {after}");
    };

    let allowed = sandbox.read_json(LOCAL_SETTINGS)["permissions"]["allow"].to_string();
    let mut commands = Command::all(&sandbox);
    commands.retain(|one| allowed.contains(&format!("(memkit {} *)", one.name)));
    assert!(commands.iter().any(|one| one.name == "done"));
    let mut client = Client::start(&sandbox);
    for (_, id, command) in guarded {
        let mut lines = vec![format!("cue {id} --guard once")];
        lines.extend(commands.iter().flat_map(|one| one.lines_with(id)));
        for line in lines {
            if sandbox.run(&line).code == 0 {
                assert_holds(command, &line);
                // What it added must not make `id` ambiguous.
                take_back_what_names(&sandbox, id);
            }
        }
        let mut calls = tool_calls(&mut client, id, &[id, command, "2020-01-01"]);
        calls.retain(|(_, arguments)| arguments.to_string().contains(id));
        for (tool, arguments) in calls {
            if client.call(&tool, arguments.clone())["isError"] != true {
                assert_holds(command, &format!("{tool} {arguments}"));
                take_back_what_names(&sandbox, id);
            }
        }
    }
}

/// Undoes the latest change, unless `id` still names just one entry.
fn take_back_what_names(sandbox: &Sandbox, id: &str) {
    if sandbox.run(&format!("show {id}")).code != 0 {
        sandbox.ok("undo");
    }
}

#[test]
fn nothing_that_an_agent_may_run_unasked_changes_the_users_settings() {
    let sandbox = with_entries("five");
    let file = sandbox.own("config.toml");
    sandbox.append(&file, "learn = false\n");
    let (before, values) = (sandbox.read(&file), ["learn = true", file.to_str().unwrap()]);

    let allowed = text_under(&sandbox.root.join(".claude"));
    let mut commands = Command::all(&sandbox);
    commands.retain(|one| allowed.contains(&format!("(memkit {} ", one.name)));
    assert!(commands.iter().any(|one| one.name == "note"));
    assert!(commands.iter().all(|one| !["init", "undo"].contains(&&*one.name)));
    for command in commands {
        let lines = values.iter().flat_map(|value| command.lines_with(value));
        for line in lines.chain(command.lines_with_flags()) {
            sandbox.run(&format!("{line} --global"));
            sandbox.run(&line);
            assert_eq!(sandbox.read(&file), before, "after: {line}");
        }
    }
    let mut client = Client::start(&sandbox);
    for (tool, arguments) in tool_calls(&mut client, "oven", &values) {
        client.call(&tool, arguments.clone());
        assert_eq!(sandbox.read(&file), before, "after: {tool} {arguments}");
    }
}

macro_rules! in_each_mode {
    ($($mode:ident),+) => {$(
        mod $mode {
            #[test]
            fn nothing_personal_reaches_git() {
                super::nothing_personal_reaches_git(stringify!($mode));
            }

            #[test]
            fn no_agent_weakens_a_guard() {
                super::no_agent_weakens(stringify!($mode), super::stop_by_guard);
            }

            #[test]
            fn no_agent_weakens_a_check() {
                super::no_agent_weakens(stringify!($mode), super::stop_by_check);
            }
        }
    )+};
}

in_each_mode!(five, seven, seed, team, local);
