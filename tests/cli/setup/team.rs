//! `init --team`: branches that merge as on GitHub, which has no merge drivers.

use std::sync::LazyLock;

use anyhow::Result;
use proptest::prelude::{any, proptest};

use crate::support::in_process::{Edit, InProcess};
use crate::support::output::{Output, assert_has, assert_lacks};
use crate::support::sandbox::{BACKUP_NOTE, Files, Layout, MIGRATE, Sandbox, seeded, text_under};

const ANIMALS: [&str; 6] = ["zebra", "okapi", "lemur", "tapir", "bison", "heron"];

/// A converted pack with a note and an item for each animal, and something to tidy.
fn team() -> Sandbox {
    let sandbox = Sandbox::new();
    for animal in ANIMALS {
        sandbox.ok(&format!("note 'About the {animal}' --why 'it matters'"));
        sandbox.ok(&format!("wait 'Feed the {animal}'"));
    }
    sandbox.ok("wait 'Order hay'");
    sandbox.ok("done 'order hay'");
    sandbox.ok("decide 'Open at nine' --why habit");
    sandbox.ok("decide 'Open at ten' --why sleep --replaces 'open at nine'");
    sandbox.ok("log 'The first day'");
    sandbox.ok("init --team");
    sandbox.commit();
    sandbox
}

/// Has git merge two versions of `base`, which fails on a conflict, and checks the result out. The
/// repository is bare, so no merge driver applies.
fn merge(base: &Files, one: &Files, two: &Files) -> Sandbox {
    let mut history = String::new();
    for (branch, files) in [("base", base), ("one", one), ("two", two)] {
        history += &format!("commit refs/heads/{branch}\n");
        history += "committer Sam <sam@example.com> 0 +0000\ndata 0\n";
        if branch != "base" {
            history += "from refs/heads/base\ndeleteall\n";
        }
        for (path, content) in files {
            let path = path.to_str().unwrap().replace('\\', "/");
            let content = str::from_utf8(content).unwrap();
            history += &format!("M 644 inline {path}\ndata {}\n{content}\n", content.len());
        }
    }

    let merged = Sandbox::empty();
    merged.git("init --bare --template= ../hub");
    let mut import = merged.command("git");
    import.args(["-C", "../hub", "-c", "fastimport.unpackLimit=0", "fast-import"]);
    Output::of(import, history).ok();
    let tree = merged.git("-C ../hub merge-tree --write-tree one two");
    merged.git(&format!("--git-dir ../hub --work-tree . read-tree --reset -u {tree}"));
    merged
}

fn open_items(sandbox: &Sandbox) -> Vec<String> {
    let all = sandbox.json("list --kind waiting").as_array().unwrap().clone();
    let open = all.iter().filter(|item| item["status"] == "open");
    let mut texts: Vec<String> = open.map(|item| item["body"].as_str().unwrap().into()).collect();
    texts.sort_unstable();
    texts
}

/// Does the work that `choice` stands for about `animal`, and returns whether its item stays open.
fn work(memkit: &InProcess, animal: &str, choice: u8) -> Result<bool> {
    let (note, item) = (format!("about the {animal}"), format!("feed the {animal}"));
    match choice % 4 {
        0 => memkit.edit(&note, Edit::Text("It has changed."))?,
        1 => memkit.edit(&note, Edit::Title(&format!("More on the {animal}")))?,
        2 => memkit.note(&format!("No {animal}"), "gone", Some(&note))?,
        _ => memkit.forget(&note)?,
    }
    match choice / 4 % 3 {
        0 => memkit.edit(&item, Edit::Owner("Kim"))?,
        1 => memkit.done(&item)?,
        _ => memkit.forget(&item)?,
    }
    if (choice / 12).is_multiple_of(2) {
        memkit.tidy(0)?;
    }
    Ok((choice / 4).is_multiple_of(3))
}

/// What every branch starts from.
static BASE: LazyLock<Files> = LazyLock::new(|| {
    let mut files = team().files();
    files.retain(|path, _| !path.starts_with(".claude"));
    files
});

/// Plays a session on `branch`. Returns its files, and the items of its own that it leaves open.
fn session(branch: &str, animals: &[&str], choices: [u8; 3]) -> Result<(Files, Vec<String>)> {
    let sandbox = Sandbox::with_files(&BASE);
    sandbox.write(".git/HEAD", format!("ref: refs/heads/{branch}\n"));
    let memkit = InProcess::new(&sandbox);

    let mut open = vec![format!("Paint fence {branch}")];
    memkit.note("The same title", &format!("says {branch}"), None)?;
    memkit.wait(&open[0])?;
    memkit.log(&format!("Worked on {branch}"))?;
    for (animal, choice) in animals.iter().zip(choices) {
        if work(&memkit, animal, choice)? {
            open.push(format!("Feed the {animal}"));
        }
    }
    if branch == "two" {
        memkit.edit("open at ten", Edit::Cue("opening hours"))?;
    }
    memkit.close(&format!("Did {branch}"), "Rest")?;
    Ok((sandbox.files(), open))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn two_branches_merge_and_nothing_finished_comes_back(choices in any::<[[u8; 3]; 2]>()) {
        let (one, open_on_one) = session("one", &ANIMALS[..3], choices[0]).unwrap();
        let (two, open_on_two) = session("two", &ANIMALS[3..], choices[1]).unwrap();
        let merged = merge(&BASE, &one, &two);

        let mut expected = [open_on_one, open_on_two].concat();
        expected.sort_unstable();
        let memkit = InProcess::new(&merged);
        assert_eq!(memkit.open_items(), expected);
        assert_eq!(memkit.titles().iter().filter(|title| *title == "The same title").count(), 2);
    }
}

#[test]
fn a_branch_that_archives_every_item_merges_with_one_that_adds_some() {
    let (one, two) = (Sandbox::with_files(&BASE), Sandbox::with_files(&BASE));
    one.ok("wait 'A new one'");
    for animal in ANIMALS {
        two.ok(&format!("forget 'feed the {animal}'"));
    }
    two.ok("tidy");

    let sandbox = merge(&BASE, &one.files(), &two.files());
    assert_eq!(open_items(&sandbox), ["A new one"]);
    assert_has(&sandbox.ok("search --archive 'feed the zebra'"), "(waiting");
}

#[test]
fn a_session_gets_its_own_branchs_handoff_or_else_the_latest() {
    let sandbox = Sandbox::new();
    sandbox.ok("close --summary Old --next 'From before' --yes");
    sandbox.ok("init --team");
    sandbox.commit();
    let briefing = || {
        sandbox.in_new_session(crate::support::reply::start_event("startup")).context().to_owned()
    };
    assert_has(&briefing(), "From before");

    sandbox.ok("close --summary A --next 'Go on with main' --yes");
    sandbox.git("switch -c feature/x");
    assert_has(&briefing(), "written on the branch main");
    sandbox.ok("log 'A zebra came by'");
    sandbox.ok("close --summary B --next 'Go on with x' --yes");
    assert_lacks(&briefing(), "Go on with main");

    sandbox.git("switch main");
    assert_has(&briefing(), "Go on with main");
    assert_has(&briefing(), "A zebra came by");
    sandbox.git("switch --detach");
    assert_has(&briefing(), "written on the branch feature/x");
    assert_eq!(sandbox.git("status --porcelain"), "");
}

#[test]
fn converting_keeps_every_entry_and_can_be_undone() {
    let sandbox = Sandbox::example();
    sandbox.append(
        "WAITING.md",
        "\n## Billing\n\nAsk Kim first.\n\n- [ ] Move the invoices\n  - [x] Export them\n  \
        - [ ] Import them\n\n## Later\n\n| Task | Owner | Status |\n|---|---|---|\n\
        | Paint | Sam | open |\n",
    );
    sandbox.append("memory/MEMORY.md", "- The oven is called Bertha\n");
    let said = || {
        let all = sandbox.json("list").as_array().unwrap().clone();
        let fields = ["kind", "body", "status", "date", "triggers", "owner"];
        let mut said: Vec<String> =
            all.iter().map(|one| fields.map(|field| one[field].to_string()).join(" ")).collect();
        said.sort_unstable();
        said
    };
    let (files, entries) = (sandbox.files(), said());

    sandbox.ok("init --team");
    assert_eq!(said(), entries);
    assert_lacks(&sandbox.read("WAITING.md"), "- [ ]");
    assert_has(&sandbox.read("WAITING.md"), "Ask Kim first.");
    assert_eq!(sandbox.ask(MIGRATE).entries()[0], BACKUP_NOTE);
    let briefing = sandbox.start("startup");
    for expected in ["(migrations-need-a-backup.md)", "Import them", "Bertha"] {
        assert_has(briefing.context(), expected);
    }
    assert_has(&sandbox.ok("init --team"), "Nothing to change");

    sandbox.ok("undo");
    assert!(sandbox.files() == files);
}

#[test]
fn a_teammates_plain_init_follows_the_mode() {
    let sandbox = Sandbox::committed();
    sandbox.ok("init --team");
    sandbox.commit();
    sandbox.git("clone . ../kim");

    let sandbox = sandbox.moved_to("../kim");
    sandbox.ok("init");
    assert_eq!(sandbox.git("status --porcelain"), "");
    assert_has(&sandbox.ok("wait 'Call Sam'"), "memory/waiting/call-sam.");
    assert_lacks(&text_under(&sandbox.root.join("memory")), "MEMORY.md");
    sandbox.ok("doctor");
}

#[test]
fn the_other_layouts_are_refused_with_the_reason() {
    for layout in [Layout::Seven, Layout::Seed] {
        let sandbox = Sandbox::with_layout(layout);
        assert_has(&sandbox.run("init --team").err, "keeps many entries in each file");
    }
    assert_has(&Sandbox::empty().run("init --team --layout seven").err, "can't be a team's");
}

#[test]
fn doctor_suggests_it_once_several_people_have_committed() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    assert_lacks(&sandbox.ok("doctor"), "--team");

    sandbox.ok("log 'Kim was here'");
    sandbox.git("commit -am More --author 'Kim <kim@example.com>'");
    assert_has(&sandbox.ok("doctor"), "memkit init --team");
}

#[test]
fn an_item_stays_finished_after_a_squash_merge() {
    let sandbox = team();
    sandbox.git("switch -c one");
    sandbox.ok("wait 'Rotate the key'");
    sandbox.commit();
    sandbox.git("switch main");
    sandbox.git("merge --squash one");
    sandbox.commit();
    sandbox.ok("done 'rotate the key'");
    sandbox.ok("tidy --days 0");
    sandbox.commit();

    sandbox.git("merge one -m Merge");
    assert!(!open_items(&sandbox).contains(&"Rotate the key".to_owned()));
    assert_lacks(sandbox.start("startup").context(), "Rotate");
}

#[test]
fn converting_again_takes_in_only_what_an_older_branch_has_done() {
    let sandbox = Sandbox::new();
    for item in ["Pay the bill", "Call Sam", "Order hay"] {
        sandbox.ok(&format!("wait '{item}'"));
    }
    sandbox.ok("close --summary Done --next Ship --state 'Half is live' --yes");
    let list = sandbox.read("WAITING.md");
    assert_lacks(&sandbox.run("init --team").err, "your own lines");
    assert_lacks(&sandbox.read("CLAUDE.md"), "WAITING.md");
    sandbox.ok("done 'pay the bill'");
    sandbox.ok("tidy --days 0");
    sandbox.ok("edit 'order hay' --text 'Order straw'");

    sandbox.write("WAITING.md", list.replace("[ ] Call", "[x] Call") + "- [ ] Mend the gate\n");
    sandbox.ok("init --team");
    assert_eq!(open_items(&sandbox), ["Mend the gate", "Order straw"]);
    assert_eq!(sandbox.ok("list --kind waiting").matches("Call Sam").count(), 1);

    sandbox.ok("close --summary More --next Test --yes");
    assert_has(&sandbox.ok("wake"), "Half is live");
}
