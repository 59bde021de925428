//! Any commands on any hand-written pack: no line is lost, nothing that wasn't named changes, and
//! `undo` brings back every byte.

use proptest::prelude::{Just, Strategy, prop_oneof, proptest};
use proptest::{collection, sample};
use serde_json::Value;

use crate::support::sandbox::{Files, Sandbox, seeded, text_under};

/// What lists are made of. `{}` becomes a word that no other piece has.
const LIST: &[&str] = &[
    "- [ ] Fix {}\n",
    "- [ ] Fix {}\n",
    "- [x] Fix {}\n",
    "- [x] Fix {}\n",
    "* Buy {}\n",
    "1. [ ] Call {} (closed on Mondays)\n",
    "- [ ] Read [Done {}](https://example.com) (owner: Sam)\n",
    "- ~~Drop {}~~\n",
    "- Use {} (reversed on rev B)\n",
    "- Use {} (superseded)\n",
    "  - [ ] Nested {}\n",
    "  - [x] Nested {}\n",
    "  - a detail on {}\n",
    "- [ ] Sign it (owner: {})\n",
    "- [x] Sign it (owner: {})\n",
    "\n",
    "\nSome words about {}.\n\n",
    "\nLater {}:\n",
    "\n## Version {}\n",
    "\n## Things that block {} now\n\nWe need {}.\n\n",
    "\n## Done\n",
    "\n## Closed beta\n",
    "\n### Won't do\n",
    "\nPlans for {}\n-----\n",
    "\n```\n- [ ] code {}\n## Done\n```\n",
    "\n| Item | Status |\n|---|---|\n| Row {} | open |\n| Other {} | done |\n\n",
    "<!-- about {} -->\n",
    "\n---\n[Home {}](https://example.com)\n",
];
const DIARY: &[&str] = &[
    "## 2025-01-09\nOld {}.\n",
    "## 10 Feb 2025 {}\n- Did {}\n",
    "## 2026-05-18\nNew {}.\n",
    "## 2027-01-01\nPlan {}.\n",
    "### Same cause as on 2024-03-02\nDisk {}.\n",
    "```\n## 2024-01-01 10:00\n{}\n```\n",
    "**2026-05-19** Bold {}.\n",
    "\nMore on {}.\n\n",
    "---\n",
];
const HANDOFF: &[&str] = &[
    "## State\nAt {}.\n",
    "## Gotchas {}\n- Mind {}\n",
    "## Next steps\n1. Do {}\n",
    "Next: {}\n",
    "```\n## {}\n```\n",
    "Free words on {}.\n\n",
];

#[derive(Clone, Debug)]
enum Step {
    /// Ticks or replaces the entry with this index, among those that it could.
    Done(usize),
    Replace(usize),
    Add(&'static str),
    Run(&'static str),
}

fn text_of(pieces: &'static [&'static str]) -> impl Strategy<Value = Vec<&'static str>> {
    collection::vec(sample::select(pieces), 0..14)
}

fn any_step() -> impl Strategy<Value = Step> {
    let adding = ["wait 'Added promise'", "log 'Added words'", "note 'Added rule' --why y"];
    let others = ["tidy", "doctor --fix", "close --summary Added --next Added --yes"];
    prop_oneof![
        (0..20usize).prop_map(Step::Done),
        (0..20usize).prop_map(Step::Replace),
        sample::select(adding.to_vec()).prop_map(Step::Add),
        sample::select(others.to_vec()).prop_map(Step::Run),
        Just(Step::Run("tidy")),
    ]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn commands_change_only_what_they_name(
        names in sample::select(&[
            ["WAITING.md", "memory/MEMORY.md", "DIARY.md", "WAKE-UP.md"],
            ["06-open-loops.md", "05-decisions.md", "DIARY.md", "07-handoff.md"],
        ][..]),
        texts in (text_of(LIST), text_of(LIST), text_of(DIARY), text_of(HANDOFF)),
        line_end in sample::select(&["\n", "\r\n"][..]),
        steps in collection::vec(any_step(), 1..7),
    ) {
        let sandbox = Sandbox::empty();
        let mut typed = String::new();
        for (name, pieces) in names.into_iter().zip([texts.0, texts.1, texts.2, texts.3]) {
            let start = typed.len();
            for piece in pieces {
                typed += &piece.replace("{}", &format!("w{}x", typed.len()));
            }
            sandbox.write(name, typed[start..].replace('\n', line_end));
        }

        let mut earlier: Vec<Files> = Vec::new();
        for step in steps {
            let before = sandbox.files();
            take(&sandbox, &step);
            assert_no_line_is_lost(&sandbox, &typed);
            if sandbox.files() != before {
                earlier.push(before);
            }
        }
        while let Some(files) = earlier.pop() {
            sandbox.ok("undo");
            assert_eq!(sandbox.files(), files);
        }
    }
}

/// Takes the step, and checks every entry that it didn't name.
fn take(sandbox: &Sandbox, step: &Step) {
    let mut before = sandbox.json("list").as_array().unwrap().clone();
    match *step {
        Step::Done(index) => {
            if let Some(id) = take_out(&mut before, index, |entry| entry["status"] == "open") {
                let open = count_open(sandbox);
                sandbox.ok(&format!("done {id}"));
                assert_eq!(count_open(sandbox), open - 1);
            }
        }
        Step::Replace(index) => {
            if let Some(id) = take_out(&mut before, index, |entry| {
                entry["status"] == "final" && entry["kind"] != "diary"
            }) {
                sandbox.ok(&format!("decide 'Added {index}' --why y --replaces {id}"));
            }
        }
        Step::Add(command) => _ = sandbox.ok(command),
        // `doctor` has findings, such as that there is no hook.
        Step::Run(command) => _ = sandbox.run(command),
    }

    let after: Vec<String> = sandbox.json("list").as_array().unwrap().iter().map(reading).collect();
    for entry in &before {
        let is_old =
            entry["kind"] == "diary" && entry["date"].as_str().is_some_and(|date| date < "2026");
        let may_leave = matches!(step, Step::Run("tidy"))
            && (is_old || entry["status"] == "done" || entry["status"] == "superseded");
        assert!(
            may_leave || after.contains(&reading(entry)),
            "{step:?} changed {entry}\n{after:#?}"
        );
    }
    let was_there = |entry: &&String| before.iter().any(|old| reading(old) == **entry);
    let new = after.iter().filter(|entry| !was_there(entry) && !entry.contains("Added"));
    assert!(
        new.count() <= usize::from(matches!(step, Step::Done(_) | Step::Replace(_))),
        "{after:#?}"
    );
}

/// Takes one of the entries that `is_fit` accepts out of `entries`, and gives its id.
fn take_out(entries: &mut Vec<Value>, index: usize, is_fit: fn(&Value) -> bool) -> Option<String> {
    let fit: Vec<usize> = (0..entries.len()).filter(|&at| is_fit(&entries[at])).collect();
    let entry = entries.remove(*fit.get(index % fit.len().max(1))?);
    Some(format!("{}:{}", entry["source"].as_str().unwrap(), entry["line"]))
}

fn count_open(sandbox: &Sandbox) -> usize {
    sandbox.column("list", "status").iter().filter(|status| *status == "open").count()
}

fn reading(entry: &Value) -> String {
    ["source", "kind", "status", "body", "date", "owner"]
        .map(|field| entry[field].to_string())
        .join(" ")
}

/// A tick or a field may go into a line, so it is known by its own word.
fn assert_no_line_is_lost(sandbox: &Sandbox, typed: &str) {
    let all = text_under(&sandbox.root);
    for line in typed.lines().filter(|line| line.contains('x')) {
        let mut words = line.split(|sign: char| !sign.is_alphanumeric());
        let own = words.find(|word| word.starts_with('w') && word.ends_with('x')).unwrap_or(line);
        assert!(all.contains(own), "`{line}` is lost:\n{all}");
    }
}
