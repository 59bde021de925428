//! Writes keep every byte that they don't mean to change: alone, in a crowd, killed, and merged.

use std::process::Stdio;

use proptest::prelude::*;
use serde_json::Value;

use crate::sandbox::*;

/// Text made of whatever could be taken for structure.
fn hostile() -> impl Strategy<Value = String> {
    let pieces = [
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
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 1..9)
        .prop_map(|pieces| pieces.concat().trim().to_owned())
        .prop_filter("some text", |text| !text.is_empty())
}

fn entries(sandbox: &Sandbox) -> Vec<Value> {
    let mut entries = sandbox.json(&["list"]).as_array().unwrap().clone();
    entries.iter_mut().for_each(|entry| entry["line"] = Value::Null);
    entries
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_text_reads_back_the_same(layout in prop::sample::select(vec!["five", "seven", "seed"]), steps in prop::collection::vec((0..4, hostile()), 12)) {
        let sandbox = Sandbox::with_layout(layout);
        let mut before = entries(&sandbox);
        for (command, text) in steps {
            let call: &[&str] = [&["log", "-"][..], &["wait", "-"], &["note", "Title", "--type", "project", "--text", "-"], &["note", "Title", "--type", "decision", "--why", "y", "--text", "-"]][command as usize];
            sandbox.piped(call, &text).ok();
            let after = entries(&sandbox);
            let mut new = after.clone();
            for old in &before {
                new.remove(new.iter().position(|entry| entry == old).unwrap_or_else(|| panic!("{text:?} changed {old}")));
            }
            prop_assert_eq!(new.len(), 1, "{:?} gave {:?}", &text, &new);
            let body = new[0]["body"].as_str().unwrap();
            let body = body.trim_start_matches("**Title:** ").trim_end_matches("\n\n**Why:** y").trim_end_matches(" **Why:** y");
            prop_assert_eq!(body, if command == 1 { text.split_whitespace().collect::<Vec<_>>().join(" ") } else { text });
            assert!(new[0]["status"] == if command == 1 { "open" } else { "final" } && new[0]["triggers"]["guard"].is_null());
            before = after;
        }
    }
}

#[test]
fn line_ends_and_encodings_are_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .write("WAITING.md", "\u{feff}- [ ] One  \r\n- [ ] Two\n- [ ] Three\r\n- [ ] Four")
        .ok(&["done", "three"]);
    assert_eq!(
        sandbox.read("WAITING.md"),
        "\u{feff}- [ ] One  \r\n- [ ] Two\n- [x] Three (done: 2026-05-20)\r\n- [ ] Four"
    );
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    sandbox.write("WAITING.md", utf16("\u{feff}- [ ] Café\r\n")).ok(&["wait", "Thé"]);
    assert_eq!(
        sandbox.files()[std::path::Path::new("WAITING.md")],
        utf16("\u{feff}- [ ] Café\r\n- [ ] Thé <!-- added 2026-05-20 -->\r\n")
    );
}

#[cfg(unix)]
#[test]
fn permissions_and_symlinks_are_kept_and_a_full_disk_changes_nothing() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::empty();
    let real = sandbox.write("docs/log.md", "## 2026-01-01\nOld.\n").root.join("docs/log.md");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("docs/log.md", sandbox.root.join("DIARY.md")).unwrap();
    sandbox.ok(&["log", "New."]);
    assert!(
        sandbox.root.join("DIARY.md").is_symlink()
            && sandbox.read(&real).contains("New.")
            && real.metadata().unwrap().permissions().mode() & 0o777 == 0o640
    );

    let (before, mut limited) = (sandbox.files(), sandbox.command("sh"));
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2; memkit close - --yes"]);
    run(
        limited,
        format!(
            "## Summary\nx\n## Next\ny\n## New items\n- z\n## Narrative\n{}",
            "word ".repeat(2000)
        )
        .as_bytes(),
    )
    .fails(1, "nothing was changed");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn thirty_two_writers_lose_nothing() {
    for layout in ["five", "seed"] {
        let sandbox = Sandbox::with_layout(layout);
        let start = |number: usize| {
            let text = format!("Entry {number}");
            let call =
                [&["log", &text][..], &["wait", &text], &["note", "Same title", "--why", &text]]
                    [number % 3]
                    .to_vec();
            sandbox.command(MEMKIT).args(call).stdout(Stdio::null()).spawn().unwrap()
        };
        assert!(
            (0..32)
                .map(start)
                .collect::<Vec<_>>()
                .into_iter()
                .all(|mut child| child.wait().unwrap().success())
        );
        assert_eq!(entries(&sandbox).len(), 32);
        has(&sandbox.run(&["doctor"]).out, &[], &["missing from the index"]);
    }
}

#[test]
fn a_killed_move_leaves_no_hole_and_no_lock() {
    let sandbox = Sandbox::new();
    for round in 0..30 {
        sandbox.write("WAITING.md", format!("- [x] Item{round}x\n- [ ] Stays\n"));
        let mut child = sandbox.command(MEMKIT).arg("tidy").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(round * 600));
        child.kill().unwrap();
        child.wait().unwrap();
        let archived = std::fs::read_to_string(sandbox.root.join("memory/archive/old-items.md"))
            .unwrap_or_default();
        has(
            &(sandbox.read("WAITING.md") + &archived),
            &[&format!("- [x] Item{round}x\n"), "- [ ] Stays\n"],
            &[],
        );
    }
    sandbox.write("WAITING.md", "- [x] Last\n").ok(&["tidy"]);
    assert!(
        sandbox
            .files()
            .keys()
            .all(|file| file.extension().is_none_or(|extension| extension != "tmp"))
    );
}

#[test]
fn two_clones_merge_without_a_conflict_or_a_loss() {
    for layout in ["five", "seven", "seed"] {
        let sandbox = Sandbox::with_layout(layout);
        sandbox.ok(&["wait", "Rotate the key"]);
        sandbox.ok(&["decide", "Host the queue on RabbitMQ", "--why", "familiar"]);
        sandbox.commit();
        sandbox.git(&["branch", "other"]);
        for side in ["main", "other"] {
            sandbox.git(&["checkout", side]);
            // The same minute, and the same last line.
            sandbox.ok(&["log", &format!("Worked on {side}.\nTests pass.")]);
            sandbox.ok(&["wait", &format!("Review {side}")]);
            if side == "main" {
                sandbox.ok(&["done", "rotate"]);
                sandbox.ok(&[
                    "decide",
                    "Keep jobs in Postgres",
                    "--why",
                    "simpler",
                    "--replaces",
                    "rabbitmq",
                ]);
            } else {
                sandbox.ok(&["decide", "Paint it green", "--why", "calm"]);
            }
            sandbox.commit();
        }
        sandbox.git(&["merge", "main"]);
        let mut diary = sandbox.column(&["list", "--kind", "diary"], "body");
        diary.sort();
        assert_eq!(diary, ["Worked on main.\nTests pass.", "Worked on other.\nTests pass."]);
        has(
            &sandbox.ok(&["wake", "--all"]),
            &["Review main", "Review other", "Postgres", "green"],
            &["Rotate", "RabbitMQ"],
        );
        has(&sandbox.ask("restart the RabbitMQ queue"), &["Postgres"], &["RabbitMQ"]);
        sandbox.ok(&["doctor", "--fix"]);
    }
}
