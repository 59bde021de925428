//! Writes keep every byte that they don't mean to change: alone, in a crowd, killed, and merged.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use proptest::prelude::{Strategy, proptest};
use proptest::{collection, sample};
use serde_json::{Value, json};

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Layout, Sandbox, seeded};

/// Whatever could be taken for structure.
const PIECES: [&str; 31] = [
    "word",
    "ž配",
    " ",
    "\n",
    "\n\n",
    "\n  ",
    "## 2026-01-01 10:00",
    "## seed",
    "# ",
    "---",
    "===",
    "- [x] ",
    "- ",
    "```",
    "<!--",
    "-->",
    "<!-- id:1 -->",
    "\\",
    "\"",
    "(done: 2026-01-01)",
    "(guard: deny)",
    "(checks: {at: {run: a}})",
    "status: superseded",
    "**2026-01-02**",
    "3 Sept: ",
    "~~",
    "|",
    "[a](b.md)",
    "@a/b.md",
    "provisional",
    "None",
];

#[derive(Clone, Copy, Debug)]
enum Writer {
    Log,
    Wait,
    Note,
    Decision,
}

impl Writer {
    const ALL: [Self; 4] = [Self::Log, Self::Wait, Self::Note, Self::Decision];

    fn arguments(self) -> &'static str {
        match self {
            Self::Log => "log -",
            Self::Wait => "wait -",
            Self::Note => "note Title --type project --text -",
            Self::Decision => "note Title --type decision --why y --text -",
        }
    }
}

fn any_write() -> impl Strategy<Value = (Writer, String)> {
    let text = collection::vec(sample::select(&PIECES[..]), 1..9)
        .prop_map(|pieces| pieces.concat().trim().to_owned())
        .prop_filter("some text", |text| !text.is_empty());
    (sample::select(&Writer::ALL[..]), text)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_text_reads_back_the_same(
        layout in sample::select(&Layout::ALL[..]),
        writes in collection::vec(any_write(), 12),
    ) {
        let sandbox = Sandbox::with_layout(layout);
        let mut before = entries(&sandbox);
        for (writer, text) in writes {
            if sandbox.piped(writer.arguments(), &text).ok().starts_with("Already") {
                assert_eq!(entries(&sandbox), before);
                continue;
            }
            let after = entries(&sandbox);
            assert_reads_back(&only_addition(&before, &after), writer, &text);
            before = after;
        }
    }

    #[test]
    fn any_check_reads_back_the_same(
        layout in sample::select(&Layout::ALL[..]),
        writes in collection::vec(any_write(), 4),
    ) {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok("note Apples --why y --command make --guard ask");
        let mut expected = sandbox.json("show apples");
        for (number, (_, text)) in writes.iter().enumerate() {
            // In a class, nearly any text is a valid pattern.
            let has = format!("{number}[x{}]", text.replace(['[', ']', '-', '\\', '~'], r"\^"));
            let check = json!({"at": {"edit": "a", "has": has}, "guard": "deny"});
            let argument = check.to_string();
            sandbox.ok(&format!("edit apples --check {}", shlex::try_quote(&argument).unwrap()));
            expected["triggers"]["checks"].as_array_mut().unwrap().push(check);
            assert_eq!(sandbox.json("show apples"), expected);
        }
    }
}

/// Every entry, without its line, which a write may move.
fn entries(sandbox: &Sandbox) -> Vec<Value> {
    let mut entries = sandbox.json("list").as_array().unwrap().clone();
    for entry in &mut entries {
        entry["line"] = Value::Null;
    }
    entries
}

/// The one entry that is new. All others must be as they were.
fn only_addition(before: &[Value], after: &[Value]) -> Value {
    let mut added = after.to_vec();
    for old in before {
        let Some(at) = added.iter().position(|entry| entry == old) else {
            panic!("{old} has changed");
        };
        added.remove(at);
    }
    assert_eq!(added.len(), 1, "{added:?}");
    added.remove(0)
}

fn assert_reads_back(entry: &Value, writer: Writer, text: &str) {
    let body = entry["body"].as_str().unwrap().trim_start_matches("**Title:** ");
    let body = body.trim_end_matches("\n\n**Why:** y").trim_end_matches(" **Why:** y");

    if let Writer::Wait = writer {
        assert_eq!(body, one_line(text));
        assert_eq!(entry["status"], "open");
    } else {
        assert_eq!(body, text);
        assert_eq!(entry["status"], "final");
    }
    assert_eq!(entry["triggers"]["guard"], Value::Null);
    assert_eq!(entry["triggers"]["checks"], json!([]));
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn mixed_line_ends_and_a_byte_order_mark_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", "\u{feff}- [ ] One  \r\n- [ ] Two\n- [ ] Three\r\n- [ ] Four");
    sandbox.ok("done three");
    assert_eq!(
        sandbox.read("WAITING.md"),
        "\u{feff}- [ ] One  \r\n- [ ] Two\n- [x] Three (done: 2026-05-20)\r\n- [ ] Four"
    );
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_file_in_utf_16_stays_in_utf_16() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", utf16("\u{feff}- [ ] Café\r\n"));
    sandbox.ok("wait Thé");
    assert_eq!(
        fs::read(sandbox.root.join("WAITING.md")).unwrap(),
        utf16("\u{feff}- [ ] Café\r\n- [ ] Thé <!-- added 2026-05-20 -->\r\n")
    );
}

#[cfg(unix)]
#[test]
fn permissions_are_kept() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let diary = sandbox.root.join("DIARY.md");
    fs::set_permissions(&diary, PermissionsExt::from_mode(0o640)).unwrap();
    sandbox.ok("log New.");
    assert_eq!(diary.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_a_symlink() {
    use insta::assert_snapshot;

    use crate::support::scene::Scene;

    let mut scene = Scene::brief(Sandbox::empty());
    scene.write("docs/log.md", "## 2026-01-01\nOld.\n");
    scene.symlink("DIARY.md", "docs/log.md");
    assert_snapshot!(scene.memkit("log New."), @r"
    $ memkit log New.
    Logged in DIARY.md.
    [changed docs/log.md]
    | @@ -2 +2,5 @@
    |  Old.
    | +
    | +## 2026-05-20 10:00
    | +New.
    | +<!-- id:… -->
    ");
}

#[cfg(unix)]
#[test]
fn a_full_disk_changes_nothing() {
    let sandbox = Sandbox::new();
    let before = sandbox.files();

    // No file may grow past two blocks, which leaves room for all but the diary.
    let mut shell = sandbox.command("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 2; memkit close - --yes"]);
    let narrative = "word ".repeat(2000);
    let document =
        format!("## Summary\nx\n## Next\ny\n## New items\n- z\n## Narrative\n{narrative}");
    let output = crate::support::output::Output::of(shell, document);

    assert_eq!(output.code, 1);
    // The rest of the message is in the system's words.
    assert_has(&output.err, "nothing was changed");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn thirty_two_writers_lose_nothing() {
    for layout in [Layout::Five, Layout::Seed] {
        let sandbox = Sandbox::with_layout(layout);
        let mut writers = Vec::new();
        for number in 0..32 {
            let start = ["log", "wait", "note 'Same title' --why"][number % 3];
            let mut command = sandbox.memkit_command(&format!("{start} 'Entry {number}'"));
            writers.push(command.stdout(Stdio::null()).spawn().unwrap());
        }
        for mut writer in writers {
            assert!(writer.wait().unwrap().success());
        }

        let bodies = sandbox.column("list", "body");
        let mut numbers: Vec<usize> =
            bodies.iter().map(|body| body.rsplit(' ').next().unwrap().parse().unwrap()).collect();
        numbers.sort();
        assert_eq!(numbers, Vec::from_iter(0..32), "{layout:?}");
        assert_lacks(&sandbox.run("doctor").out, "missing from the index");
    }
}

#[test]
fn a_killed_move_leaves_no_hole_and_no_lock() {
    let sandbox = Sandbox::new();
    for round in 0..30 {
        let done = format!("- [x] Item{round}x\n");
        sandbox.write("WAITING.md", format!("{done}- [ ] Stays\n"));

        let mut tidy = sandbox.memkit_command("tidy").stdout(Stdio::null()).spawn().unwrap();
        // Any moment must do. The pause only varies it.
        std::thread::sleep(Duration::from_micros(round * 600));
        tidy.kill().unwrap();
        tidy.wait().unwrap();

        let waiting = sandbox.read("WAITING.md");
        let archive = fs::read_to_string(sandbox.root.join("memory/archive/old-items.md"));
        assert_has(&waiting, "- [ ] Stays\n");
        assert_has(&(waiting + &archive.unwrap_or_default()), &done);
    }

    sandbox.write("WAITING.md", "- [x] Last\n");
    sandbox.ok("tidy");
    assert_lacks(&format!("{:?}", sandbox.files().keys()), ".tmp");
}

#[test]
fn two_clones_merge_without_a_conflict_or_a_loss() {
    for layout in Layout::ALL {
        let sandbox = merged_branches(layout);

        let expected = [
            "Keep jobs in Postgres **Why:** simpler",
            "Paint it green **Why:** calm",
            "Review main",
            "Review other",
            "Worked on main. Tests pass.",
            "Worked on other. Tests pass.",
        ];
        assert_eq!(bodies_in_force(&sandbox), expected, "{layout:?}");

        // A merge may keep both the old line of an entry and its new one.
        let briefing = sandbox.ok("wake --all");
        assert_lacks(&briefing, "Rotate");
        assert_lacks(&briefing, "RabbitMQ");
        sandbox.drop_imports();
        let recalled = sandbox.ask("restart the RabbitMQ queue");
        assert_has(recalled.context(), "Postgres");
        assert_lacks(recalled.context(), "RabbitMQ");
        sandbox.ok("doctor --fix");
    }
}

/// The entries that are neither done nor superseded, sorted, and each on one line.
fn bodies_in_force(sandbox: &Sandbox) -> Vec<String> {
    let mut bodies = Vec::new();
    for entry in entries(sandbox) {
        if entry["status"] != "done" && entry["status"] != "superseded" {
            bodies.push(one_line(entry["body"].as_str().unwrap()));
        }
    }
    bodies.sort();
    bodies
}

/// Both sides write in the same minute, and end their diary entries with the same line.
fn merged_branches(layout: Layout) -> Sandbox {
    let sandbox = Sandbox::with_layout(layout);
    sandbox.ok("wait 'Rotate the key'");
    sandbox.ok("decide 'Host the queue on RabbitMQ' --why familiar");
    sandbox.commit();
    sandbox.git("branch other");

    sandbox.ok("log 'Worked on main.\nTests pass.'");
    sandbox.ok("wait 'Review main'");
    sandbox.ok("done rotate");
    sandbox.ok("decide 'Keep jobs in Postgres' --why simpler --replaces rabbitmq");
    sandbox.commit();

    sandbox.git("checkout other");
    sandbox.ok("log 'Worked on other.\nTests pass.'");
    sandbox.ok("wait 'Review other'");
    sandbox.ok("decide 'Paint it green' --why calm");
    sandbox.commit();

    sandbox.git("merge main");
    sandbox
}
