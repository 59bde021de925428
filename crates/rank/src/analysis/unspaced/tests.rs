//! The groups of characters that each script gives.

use super::split;
use crate::analysis::term::TermWeights;

#[track_caller]
fn check(run: &str, expected: &[&str]) {
    let groups: Vec<String> = split(run).into_iter().map(|gram| gram.text).collect();
    assert_eq!(groups, expected);
}

#[test]
fn han_gives_pairs_between_stop_words() {
    check("数据库", &["数据", "据库"]);
    check("我的备份", &["备份"]);
    check("数据的备份", &["数据", "备份"]);
    check("库", &["库"]);
    check("为什么", &[]);
}

#[test]
fn katakana_and_thai_give_triples_and_hiragana_nothing() {
    check("サーバー", &["サーバ", "ーバー"]);
    check("本番のログ", &["本番", "ログ"]);
    check("ภาษา", &["ภาษ", "าษา"]);
    check("ありがとう", &[]);
}

#[test]
fn korean_loses_its_endings() {
    check("배포는", &["배포"]);
    check("스테이징에서", &["스테", "테이", "이징"]);
    check("값을", &["값"]);
    check("추가", &["추가"]);
    check("고마워요", &[]);
}

#[test]
fn a_group_that_is_surely_a_word_weighs_most() {
    assert_eq!(split("备份")[0].weights, TermWeights { known: 1.0, unknown: 0.8 });
    assert_eq!(split("数据库")[0].weights, TermWeights { known: 0.85, unknown: 0.4 });
    assert_eq!(split("请求")[0].weights, TermWeights { known: 0.5, unknown: 0.1 });
    assert_eq!(split("就要")[0].weights, TermWeights { known: 0.1, unknown: 0.0 });
    assert_eq!(split("サーバー")[0].weights, TermWeights::both(0.5));
}
