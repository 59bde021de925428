//! Files as people really write and save them.

use serde_json::json;

use crate::sandbox::*;

#[test]
fn front_matter_in_every_form() {
    let sandbox = Sandbox::new();
    for (front, title, summary) in [
        ("name: Tabs\ndescription: Rule: no tabs\ntype: feedback", "Tabs", "Rule: no tabs"),
        (
            "name: \"x\" prefix\ndescription: fixed in PR #12\ntype: feedback # a rule",
            "\"x\" prefix",
            "fixed in PR #12",
        ),
        (
            "name: 'It''s'\ndescription: >-\n  two\n  lines\nmetadata:\n  node_type: memory\n  type: feedback",
            "It's",
            "two lines",
        ),
        ("name:\nDescription: \"a \\\"b\\\"\"\nTYPE: Feedback", "my note", "a \"b\""),
    ] {
        let entry = &sandbox
            .write("memory/sub/my_note.md", format!("---\n{front}\n---\nBody.\n"))
            .json(&["list"])[0];
        assert_eq!(
            [&entry["title"], &entry["summary"], &entry["type"], &entry["body"]],
            [title, summary, "feedback", "Body."]
        );
    }
    sandbox.write("memory/sub/my_note.md", "# Title on top\n\n---\naliases:\n  - one\n  - \"two, three\"\ntags: a, b\npaths: [src/**/*.{js,ts}, 'x']\n---\nBody.");
    let entry = &sandbox.json(&["list"])[0];
    assert_eq!(
        (&entry["cues"], &entry["triggers"]["paths"]),
        (&json!(["one", "two, three", "a", "b"]), &json!(["src/**/*.{js,ts}", "x"]))
    );
}

#[test]
fn index_lines_in_every_form_bring_up_their_note() {
    let sandbox = Sandbox::new();
    sandbox
        .write("memory/tabs.md", "Indent with one character.")
        .write("memory/other.md", "Unrelated.");
    for line in [
        "- [Tabs](tabs.md) — zeppelin hangar",
        "* [tabs.md](./tabs.md) -- zeppelin hangar",
        "- **[Tabs](tabs.md)** zeppelin hangar",
        "1. ★★ [**Tabs**](tabs.md) — ✅ zeppelin hangar",
        "- [O](other.md) · [Tabs](tabs.md) zeppelin hangar",
        "| a | b |\n|---|---|\n| `tabs.md` | zeppelin hangar |",
        "• [Tabs](tabs.md) — see [[other]]\n  zeppelin hangar",
        "- [[tabs]] zeppelin hangar",
    ] {
        sandbox.write("memory/MEMORY.md", format!("# Index\n\n## Group\n{line}\n"));
        assert_eq!(
            sandbox.column(&["search", "zeppelin hangar"], "source"),
            ["memory/tabs.md"],
            "{line}"
        );
        has(&sandbox.ok(&["show", "tabs.md"]), &["zeppelin hangar"], &[]);
    }
    for line in [
        "- **Zeppelin**: one hangar only",
        "The zeppelin has one hangar.",
        "- [Gone](gone.md) — the zeppelin hangar",
    ] {
        has(
            &sandbox.write("memory/MEMORY.md", line).ask("the zeppelin hangar"),
            &["source=\"memory/MEMORY.md\"", "hangar"],
            &[],
        );
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::copy_of("example");
    let (clean, files) = (sandbox.json(&["list"]), sandbox.files());
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Form; 6] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
        &|text| text.replace("\n- [x]", "\n* [X]").replace("\n- ", "\n+ ").into(),
    ];
    for form in forms {
        files.iter().for_each(|(path, bytes)| {
            _ = sandbox.write(path, form(str::from_utf8(bytes).unwrap()))
        });
        assert_eq!(sandbox.json(&["list"]), clean);
    }
}

#[test]
fn diaries_grow_either_way_and_spell_dates_freely() {
    let entries = [
        "## State (2026-01-09)\nalpha\n",
        "**10.01.2026 update** beta\n",
        "## 11 January 2026 : retry\ngamma\n### Detail\nmore\n",
        "## Session Jan 12, 2026\ndelta\n",
    ];
    for upward in [false, true] {
        let (sandbox, mut entries) = (Sandbox::empty(), entries);
        entries.sort_by_key(|entry| {
            upward.then(|| {
                ["delta", "gamma", "beta", "alpha"].iter().position(|word| entry.contains(word))
            })
        });
        sandbox.write("diary.md", format!("# Log\n\n{}", entries.join("\n")));
        let mut dates = sandbox.column(&["list"], "date");
        dates.sort();
        assert_eq!(dates, ["2026-01-09", "2026-01-10", "2026-01-11", "2026-01-12"]);
        has(&sandbox.start("startup"), &["beta", "gamma", "more", "delta"], &["alpha"]);
        sandbox.ok(&["log", "epsilon"]);
        let diary = sandbox.read("diary.md");
        assert!(
            diary.starts_with("# Log") && (diary.find("epsilon") < diary.find("delta")) == upward,
            "{diary}"
        );
    }
}

#[test]
fn an_uncertain_date_is_shown_as_written_or_reported() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "DIARY.md",
        "- 3 Sept: alpha\n- 03/04/2026: beta\n\n## Day 2\n```\n## 2026-01-01\n```\n",
    );
    assert_eq!(sandbox.column(&["list"], "date"), ["3 Sept", "03/04/2026", ""]);
    has(
        &sandbox.run(&["list"]).err,
        &["DIARY.md:2: `03/04/2026` could be two dates; write it as YYYY-MM-DD"],
        &[],
    );
}

#[test]
fn no_break_spaces_and_words_behind_a_list_lose_no_trigger() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", "- [ ] Add VAT (paths: src/a b/**) soon ✅".replace(' ', "\u{a0}"));
    let entries = sandbox
        .write("memory/a.md", "---\ncommands: [git\u{a0}push, make] for now\n---\nText")
        .json(&["list"]);
    assert_eq!(
        (&entries[0]["body"], &entries[0]["triggers"]["paths"]),
        (&json!("Add VAT soon ✅"), &json!(["src/a b/**"]))
    );
    assert_eq!(entries[1]["triggers"]["commands"], json!(["git push", "make"]));
}

#[test]
fn waiting_lists_in_every_form() {
    let sandbox = Sandbox::empty();
    sandbox.write("WAITING.md", "Things we owe people.\n\n1. One (Owner: Sam, due: 15 Jan 2027)\n- [ ] Two\n  - paths: `src/a/**`, src/b\n  - **Due:** 2027-02-01\n  - a detail\n- ~~Three~~\n\n| Item | Owner | Status |\n|---|---|---|\n| Four | Kim | open |\n\n## Done\n- Five\n");
    let items = sandbox.json(&["list", "--kind", "waiting"]);
    let brief = |item: &serde_json::Value| {
        json!([
            item["body"],
            item["status"],
            item["owner"],
            item["triggers"]["due"],
            item["triggers"]["paths"]
        ])
    };
    assert_eq!(
        items.as_array().unwrap().iter().map(brief).collect::<Vec<_>>(),
        [
            json!(["One", "open", "Sam", "2027-01-15", []]),
            json!(["Two\n- a detail", "open", null, "2027-02-01", ["src/a/**", "src/b"]]),
            json!(["~~Three~~", "done", null, null, []]),
            json!(["Four", "open", "Kim", null, []]),
            json!(["Five", "done", null, null, []]),
        ]
    );
    sandbox.ok(&["done", "four"]);
    sandbox.ok(&["wait", "Six"]);
    assert_eq!(
        sandbox.column(&["list", "--kind", "waiting"], "status"),
        ["open", "open", "done", "done", "open", "done"]
    );
}
