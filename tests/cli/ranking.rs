//! What is found: in any language, in code, in packs and notes of any size.

use crate::sandbox::*;

#[test]
fn the_labelled_pack_keeps_its_scores() {
    let sandbox = Sandbox::copy_of("example");
    let report = sandbox.json(&["eval", source("tests/labelled/prompts.jsonl").to_str().unwrap()]);
    let score = |name: &str| report[name].as_f64().unwrap();
    assert!(
        score("hit") >= 0.9 && score("quiet") >= 0.95 && score("precision") >= 0.9,
        "{report:#}"
    );
    sandbox.piped(&["eval", "-"], "{\"prompt\": \"x\"}").fails(1, "-:1: not a label");
    has(
        &sandbox.piped(&["eval", "-"], "{\"prompt\": \"hello\", \"relevant\": [\"a.md\"]}").ok(),
        &["0.00", "wanted a.md; got nothing"],
        &[],
    );
}

#[test]
fn any_language_is_found_and_its_chat_is_not() {
    let cases: [(&str, &[&str], &[&str]); 8] = [
        (
            "数据库迁移之前必须先备份。API配置放在环境变量里，不要提交。",
            &["帮我做一下数据库迁移", "API配置在哪里", "备份"],
            &["好的，继续吧", "谢谢你", "帮我写一个排序函数"],
        ),
        (
            "本番のデータベースを変更する前に、必ずバックアップを取ってください。",
            &["バックアップはどうやって取りますか", "本番データベースにカラムを追加して"],
            &["ありがとうございます", "はい、お願いします"],
        ),
        (
            "배포는 금요일에 하지 않는다. 배포 전에 스테이징에서 확인한다.",
            &["금요일인데 배포해도 될까?", "스테이징 배포를 시작해줘"],
            &["네 계속 진행해주세요", "고마워요"],
        ),
        (
            "Před každou migrací databáze udělej zálohu, protože jsme přišli o objednávky.",
            &["spust migraci databaze", "kde jsou zálohy objednávek?"],
            &["díky, pokračuj prosím"],
        ),
        (
            "Die Rechnungen werden immer mit der Mehrwertsteuer gerundet, nicht vor der Datenbankmigration.",
            &["wie wird die Rechnung gerundet?", "Mehrwertsteuer auf Rechnungen"],
            &["danke, mach bitte weiter", "ja"],
        ),
        (
            "Le déploiement échoue si la clé d'accès est périmée.",
            &["le deploiement a echoue", "de\u{301}ploiements et cle\u{301} d'acce\u{300}s"],
            &["merci, c'est parfait"],
        ),
        (
            "Перед миграцией базы всегда делай резервную копию.",
            &["запусти миграцию базы", "где резервные копии?"],
            &["спасибо, продолжай"],
        ),
        (
            "Keys in src/lib/i18n.ts are loaded by @acme/locale 1.0.21, through load_catalog and getUserName.",
            &[
                "edit i18n.ts",
                "bump @acme/locale",
                "is 1.0.21 out?",
                "rename loadCatalog",
                "get_user_name fails",
                "the user name",
            ],
            &["is 10.2.1 out?"],
        ),
    ];
    let sandbox = Sandbox::copy_of("example");
    cases
        .iter()
        .enumerate()
        .for_each(|(number, case)| _ = sandbox.write(format!("memory/n{number}.md"), case.0));
    for (number, (_, found, silent)) in cases.iter().enumerate() {
        found.iter().for_each(|prompt| {
            assert!(
                sandbox.ask(prompt).contains(&format!("n{number}.md")),
                "{prompt}: {}",
                sandbox.ok(&["why", prompt])
            )
        });
        silent.iter().for_each(|prompt| assert_eq!(sandbox.ask(prompt), "", "{prompt}"));
    }
}

#[test]
fn one_slip_in_a_long_word_is_forgiven() {
    let sandbox = Sandbox::copy_of("example");
    for slip in ["thumbnials", "thumbails", "humbnails", "thumbnaiks"] {
        assert_eq!(
            sandbox.column(&["search", slip], "title"),
            ["Product images go to the bucket"],
            "{slip}"
        );
    }
    assert!(sandbox.column(&["search", "clack"], "title").is_empty());
}

fn filler(seed: usize, words: usize) -> String {
    (0..words)
        .map(|at| {
            format!(
                "w{}x{}",
                (seed * 31 + at * at * 7) % 997,
                if at % 12 == 11 { ".\n" } else { " " }
            )
        })
        .collect()
}

#[test]
fn the_gate_works_at_any_size() {
    let (sandbox, mut written) = (Sandbox::new(), 0);
    sandbox.write("memory/rule.md", "---\nname: Zeppelins need a hangar\n---\nMoor the zeppelin in the hangar before a storm.\n\n**Why:** one tore loose.");
    for size in [1, 5, 2000] {
        (written..size - 1).for_each(|number| {
            _ = sandbox.write(format!("memory/f{number}.md"), filler(number, 60))
        });
        written = size - 1;
        has(&sandbox.ask("a storm is coming, where do I put the zeppelin?"), &["rule.md"], &[]);
        assert_eq!(
            sandbox.ask("write a parser for loose dates, with tests and docs") + &sandbox.ask("ok"),
            ""
        );
    }
}

#[test]
fn a_long_note_shows_its_passage_and_leaves_room_for_a_rule() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "memory/retro.md",
        format!(
            "# Retrospective\n{}\n\nThe kestrel importer drops rows with umlauts.\n\n{}",
            filler(1, 4000),
            filler(2, 4000)
        ),
    );
    has(
        &sandbox.ask("why does the kestrel importer drop rows?"),
        &["drops rows with umlauts", "[cut"],
        &[],
    );
    sandbox.write("memory/rule.md", "Never run the kestrel importer twice: it drops rows.");
    has(&sandbox.ask("why does the kestrel importer drop rows?"), &["Never run"], &[]);
}

#[test]
fn a_request_is_heard_at_either_end_of_a_log() {
    let sandbox = Sandbox::copy_of("example");
    let log: String = (0..200)
        .map(|n| format!("2026-05-20 10:{n} WARN pool{n} handler_{n} closed socket {}\n", n * 7919))
        .collect();
    let request = "can you run the migration on production after this?";
    for prompt in [
        format!("{request}\n{log}"),
        format!("{log}{request}"),
        format!("{request}\n```\n{log}```"),
        format!("<pasted_content id=\"1\">{log}</pasted_content>{request}"),
    ] {
        has(&sandbox.ask(&prompt), &["Take a snapshot"], &[]);
    }
    assert_eq!(sandbox.ask(&log), "");
}

#[test]
fn cues_on_other_notes_do_not_bury_one_without() {
    let sandbox = Sandbox::copy_of("example");
    sandbox.write(
        "memory/coupons.md",
        "---\nname: Coupons never stack\n---\nAn order takes one coupon. A second coupon replaces the first.",
    );
    assert_eq!(
        sandbox.column(&["search", "-n", "1", "can two coupons stack on an order?"], "source"),
        ["memory/coupons.md"]
    );
}

#[test]
fn among_equals_the_recent_entry_comes_first() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "DIARY.md",
        "## 2026-02-01\nZeppelin red.\n## 2026-03-01\nZeppelin blue.\n## 2026-01-01\nZeppelin green.\n",
    );
    assert_eq!(
        sandbox.column(&["search", "zeppelin"], "date"),
        ["2026-03-01", "2026-02-01", "2026-01-01"]
    );
}
