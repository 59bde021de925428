//! The views of a prompt.

use super::{Query, View};
use crate::test_corpus::{filler, log};

/// The terms, with a pasted one in brackets, and then the pairs: `disk host (port) disk+host`.
fn show(query: &Query, view: &View) -> String {
    let mut shown = Vec::new();
    for term in &view.terms {
        let text = &query.terms[term.index].text;
        shown.push(if term.emphasis < 1.0 { format!("({text})") } else { text.clone() });
    }
    for pair in &view.pairs {
        shown.push(format!("{}+{}", query.terms[pair.first].text, query.terms[pair.second].text));
    }
    shown.join(" ")
}

#[track_caller]
fn check(query: &Query, expected: &str) {
    assert_eq!(show(query, query.views.last().unwrap()), expected);
}

/// Checks the views other than the whole prompt.
#[track_caller]
fn check_requests(prompt: &str, expected: &[&str]) {
    let query = Query::new(prompt);
    let (_, requests) = query.views.split_last().unwrap();
    let shown: Vec<String> = requests.iter().map(|view| show(&query, view)).collect();
    assert_eq!(shown, expected);
}

#[test]
fn neighbours_form_pairs() {
    check(&Query::new("the disk of the host"), "disk host disk+host");
    check(&Query::new("disk disks"), "disk");
    check(&Query::new("db_url"), "dburl db url db+url");
    check(&Query::new("数据迁移"), "数据 据迁 迁移 数据+迁移");
}

#[test]
fn what_is_pasted_weighs_less() {
    check(&Query::new("disk ```host``` port"), "disk (host) port");
    check(&Query::new("disk ```host"), "disk (host)");
    check(&Query::new("```disk``` disk"), "disk");
    check(&Query::new("<pasted_content id=\"1\">host</pasted_content> disk"), "(host) disk");
    check(&Query::new("disk <pasted_content>host"), "disk (host)");
}

#[test]
fn terms_can_be_taken_out() {
    check(&Query::new("disk host port").without("disks"), "host port host+port");
    check(&Query::new("upgrade the host").particular(), "host");
    assert!(Query::new("ok, thanks").is_empty());
    assert!(Query::new("help").particular().is_empty());
    assert!(!Query::new("help").is_empty());
}

#[test]
fn the_prose_around_a_long_paste_is_also_read_alone() {
    let log = log(20);
    check_requests("disk\nhost", &[]);
    check_requests(&log, &[]);
    check_requests(&format!("disk\n{log}host"), &["disk", "host"]);
    check_requests(&format!("disk\n\nport\n{log}"), &["disk", "disk port disk+port"]);
    check_requests(&format!("disk\n```\n{log}```"), &["disk", "disk"]);
    check_requests(&format!("Which disk? {}", "a_1 b_2 ".repeat(200)), &["disk"]);
}

#[test]
fn a_huge_prompt_is_bounded() {
    let padding = "é ".repeat(10_000);
    check(&Query::new(&format!("disk {padding} host {padding} port")), "disk port disk+port");

    let many_words = filler(1, 1000) + &filler(2, 1000);
    assert_eq!(Query::new(&many_words).terms.len(), 600);
}
