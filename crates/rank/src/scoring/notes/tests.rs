//! Small corpora, ranked and put through the gate.

use super::{Shape, score};
use crate::corpus::{Corpus, Field};
use crate::query::Query;
use crate::scoring::gate::Gate;
use crate::scoring::matching::Matches;
use crate::test_corpus::{TestCorpus, filler, log};

/// The score of every document, by its number.
fn scores(corpus: &TestCorpus, prompt: &str) -> Vec<f32> {
    let query = Query::with_purpose(prompt, crate::Purpose::Prompt);
    let matches = Matches::find(&query, corpus);
    let scored = score(&matches, corpus.size(), |document| Shape {
        lengths: corpus.lengths[document as usize],
        prior: 1.0,
    });

    let mut scores = vec![0.0; corpus.size()];
    for super::Scored { document, score } in scored {
        scores[document as usize] = score;
    }
    scores
}

/// Checks that the first document passes the gate for each prompt in `found`, and that no document
/// does for those in `silent`.
#[track_caller]
fn check(corpus: &TestCorpus, found: &[&str], silent: &[&str]) {
    let threshold = Gate::opening(1.0).threshold;
    for prompt in found {
        let score = scores(corpus, prompt)[0];
        assert!(score >= threshold, "{prompt}: {score} is below {threshold}");
    }
    for prompt in silent {
        let best = scores(corpus, prompt).into_iter().fold(0.0, f32::max);
        assert!(best < threshold, "{prompt}: {best} is not below {threshold}");
    }
}

#[track_caller]
fn check_first_beats_second(corpus: &TestCorpus, prompt: &str) {
    let scores = scores(corpus, prompt);
    assert!(scores[0] > scores[1] && scores[1] > 0.0, "{scores:?}");
}

/// A pack of `size` notes, of which only the first says anything.
fn pack(note: &str, size: usize) -> TestCorpus {
    let mut corpus = TestCorpus::of(&[note]);
    for seed in 1..size {
        corpus.add(&[(Field::Body, &filler(seed, 60))]);
    }
    corpus
}

#[test]
fn chinese() {
    check(
        &pack("数据库迁移之前必须先备份。API配置放在环境变量里，不要提交。", 30),
        &["帮我做一下数据库迁移", "API配置在哪里", "先备份数据库"],
        &["好的，继续吧", "谢谢你", "帮我写一个排序函数"],
    );
}

#[test]
fn japanese() {
    check(
        &pack("本番のデータベースを変更する前に、必ずバックアップを取ってください。", 30),
        &["バックアップはどうやって取りますか", "本番データベースにカラムを追加して"],
        &["ありがとうございます", "はい、お願いします"],
    );
}

#[test]
fn korean() {
    check(
        &pack("배포는 금요일에 하지 않는다. 배포 전에 스테이징에서 확인한다.", 30),
        &["금요일인데 배포해도 될까?", "스테이징 배포를 시작해줘"],
        &["네 계속 진행해주세요", "고마워요"],
    );
}

#[test]
fn czech() {
    check(
        &pack("Před každou migrací databáze udělej zálohu, protože jsme přišli o objednávky.", 30),
        &["spust migraci databaze", "kde jsou zálohy objednávek?"],
        &["díky, pokračuj prosím"],
    );
}

#[test]
fn german() {
    let note = "Die Rechnungen werden immer mit der Mehrwertsteuer gerundet, \
        nicht vor der Datenbankmigration.";
    check(
        &pack(note, 30),
        &["wie wird die Rechnung gerundet?", "Mehrwertsteuer auf Rechnungen"],
        &["danke, mach bitte weiter", "ja"],
    );
}

#[test]
fn french() {
    check(
        &pack("Le déploiement échoue si la clé d'accès est périmée.", 30),
        &["le deploiement a echoue", "de\u{301}ploiements et cle\u{301} d'acce\u{300}s"],
        &["merci, c'est parfait"],
    );
}

#[test]
fn russian() {
    check(
        &pack("Перед миграцией базы всегда делай резервную копию.", 30),
        &["запусти миграцию базы", "где резервные копии?"],
        &["спасибо, продолжай"],
    );
}

#[test]
fn names_in_code() {
    let note = "Keys in src/lib/i18n.ts are loaded by @acme/locale 1.0.21, \
        through load_catalog and getUserName.";
    let found = [
        "edit i18n.ts",
        "bump @acme/locale",
        "is 1.0.21 out?",
        "rename loadCatalog",
        "get_user_name fails",
        "load the catalog",
    ];
    check(&pack(note, 30), &found, &["is 10.2.1 out?"]);
}

#[test]
fn an_everyday_word_is_not_enough_in_a_pack_of_any_size() {
    for size in [1, 30, 2000] {
        let mut corpus = TestCorpus::default();
        corpus.add(&[
            (Field::Title, "Create indexes concurrently, and save the plan"),
            (Field::Cues, "keep the table unlocked"),
            (Field::Body, "Create it, keep going, run it and take a look. Save it. Create it."),
        ]);
        for seed in 1..size {
            corpus.add(&[(Field::Body, &filler(seed, 60))]);
        }
        let silent = ["create a PR", "keep going", "save it", "run the linter and take a look"];
        check(&corpus, &["create an index on orders"], &silent);
    }
}

#[test]
fn nor_is_one_in_french_or_german() {
    let mut corpus = TestCorpus::default();
    for title in
        ["Créer les index en parallèle, et les sauvegarder", "Indizes erstellen und speichern"]
    {
        corpus.add(&[(Field::Title, title), (Field::Body, title)]);
    }
    let silent = ["crée une PR", "créer une PR", "sauvegarde ça", "erstelle einen PR", "speichern"];
    check(&corpus, &["crée un index en parallèle sur la table"], &silent);
}

#[test]
fn an_everyday_word_is_enough_as_a_whole_cue() {
    let mut corpus = TestCorpus::default();
    corpus.add(&[
        (Field::Cues, "merge it"),
        (Field::Cues, "fix the history"),
        (Field::Body, "Squash."),
    ]);
    check(&corpus, &["ok, merge it", "merge"], &["fix it"]);
}

#[test]
fn a_path_counts_less_than_as_many_words() {
    let corpus = pack("The kestrel importer and the heron exporter share a lock.", 30);
    let as_words = scores(&corpus, "kestrel importer heron")[0];
    assert!(scores(&corpus, "kestrel/importer/heron")[0] < as_words * 0.6);
}

#[test]
fn the_gate_works_at_any_size() {
    for size in [1, 5, 2000] {
        check(
            &pack("Moor the zeppelin in the hangar before a storm. One tore loose.", size),
            &["a storm is coming, where do I put the zeppelin?"],
            &["write a parser for loose dates, with tests and docs", "ok"],
        );
    }
}

#[test]
fn a_request_is_heard_at_either_end_of_a_log() {
    let log = log(200);
    let request = "can you take a snapshot and run the migration on production?";
    check(
        &pack("Take a snapshot before you run a migration on production.", 30),
        &[
            &format!("{request}\n{log}"),
            &format!("{log}{request}"),
            &format!("{request}\n```\n{log}```"),
            &format!("<pasted_content id=\"1\">{log}</pasted_content>{request}"),
        ],
        &[&log],
    );
}

#[test]
fn one_passage_brings_up_a_long_note() {
    let passage = "The kestrel importer drops rows with umlauts.";
    let note = format!("{} {passage} {}", filler(1, 4000), filler(2, 4000));
    check(&pack(&note, 30), &["why does the kestrel importer drop rows?"], &[]);
}

#[test]
fn rare_repeated_adjacent_and_close_words_count_more() {
    check_first_beats_second(&TestCorpus::of(&["kafka", "queue", "queue"]), "kafka queue");
    check_first_beats_second(&TestCorpus::of(&["kafka kafka", "kafka"]), "kafka");
    check_first_beats_second(&TestCorpus::of(&["kafka queue", "queue kafka"]), "kafka queue");

    let apart = format!("queue {} kafka", filler(1, 10));
    check_first_beats_second(&TestCorpus::of(&["queue of my kafka", &apart]), "kafka queue");
}

#[test]
fn a_short_note_beats_a_long_one() {
    let long = format!("kafka {}", filler(1, 500));
    check_first_beats_second(&TestCorpus::of(&["kafka", &long]), "kafka");
}

#[test]
fn a_cue_that_matches_helps_and_one_that_does_not_costs() {
    let mut corpus = TestCorpus::default();
    corpus.add(&[(Field::Cues, "kafka"), (Field::Body, "queue")]);
    corpus.add(&[(Field::Body, "kafka queue")]);
    corpus.add(&[(Field::Cues, "lunch"), (Field::Body, "kafka queue")]);

    let scores = scores(&corpus, "kafka");
    assert!(scores[0] > scores[1] && scores[1] > scores[2], "{scores:?}");
}

#[test]
fn the_words_of_a_match_come_rarest_first() {
    let corpus = TestCorpus::of(&["queue kafka", "queue"]);
    let query = Query::new("Queues, Kafka and lunch");
    assert_eq!(Matches::find(&query, &corpus).words_in(0), ["kafka", "queues"]);
}
