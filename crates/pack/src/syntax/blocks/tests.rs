//! Tables of cases for where blocks start and end.

use super::{ListKind, Shape, Tick, split};
use crate::syntax::lines::scan;

#[track_caller]
fn check(holds: ListKind, text: &str, expected: &[&str]) {
    let texts: Vec<String> =
        split(&scan(text), holds).into_iter().map(|block| block.text).collect();
    assert_eq!(texts, expected, "{text}");
}

#[test]
fn bullets_take_what_is_nested_under_them() {
    check(ListKind::Notes, "- One\n* Two\n-\n3. Three", &["One", "Two", "Three"]);
    check(ListKind::Notes, "- One\n  - detail\n\n  More\n- Two", &["One\n- detail\n\nMore", "Two"]);
    check(
        ListKind::Notes,
        "- One\n  - [ ] Two\n  - [Three](a.md)",
        &["One", "Two", "[Three](a.md)"],
    );
    check(ListKind::Notes, "- One\n\n**Why:** cost", &["One\n\n**Why:** cost"]);
    check(ListKind::Notes, "- One\n```\n- code\n```", &["One\n```\n- code\n```"]);
    check(ListKind::Notes, "- One\n<!-- hint -->\n---\n  Two", &["One", "Two"]);
}

#[test]
fn bare_lines_are_joined_only_where_they_look_wrapped() {
    check(ListKind::Notes, "Ask Sam\nabout the oven", &["Ask Sam\nabout the oven"]);
    check(ListKind::Notes, "- ask Sam\nabout the oven", &["ask Sam\nabout the oven"]);
    check(ListKind::Notes, "buy milk\ncall Sam", &["buy milk", "call Sam"]);
    check(ListKind::Notes, "Buy milk.\ncall Sam", &["Buy milk.", "call Sam"]);
    check(ListKind::Notes, "Buy milk\n\ncall Sam", &["Buy milk", "call Sam"]);
    check(
        ListKind::Notes,
        "Oven: the big one\npeel: the paddle",
        &["Oven: the big one", "peel: the paddle"],
    );

    let full = "Ask the supplier whether the new oven can be delivered before we open in";
    let text = format!("{full}\nLeeds");
    check(ListKind::Notes, &text, &[&text]);
    check(ListKind::OpenItems, &text, &[full, "Leeds"]);
}

#[test]
fn a_heading_is_a_block_where_it_says_something() {
    let statement = "## We bake at night\nPower is cheap.\n### Detail\nMore";
    check(ListKind::Decisions, statement, &["We bake at night\nPower is cheap.\n### Detail\nMore"]);
    check(ListKind::Notes, statement, &["Power is cheap.", "More"]);
    check(ListKind::Decisions, "## Ovens\n**Why:** cost", &["Ovens\n**Why:** cost"]);
    check(ListKind::Decisions, "## Ovens\nWe use gas.", &["We use gas."]);
    check(ListKind::Decisions, "## 2026-01-09 Use gas\n- cheap", &["2026-01-09 Use gas\n- cheap"]);
    check(ListKind::Decisions, "## 2026-01-09 Meeting\n- Use gas", &["Use gas"]);
    check(ListKind::OpenItems, "## [ ] Oven\n- big", &["Oven\n- big"]);
}

#[test]
fn a_row_is_a_block() {
    let table = "| Item | Place | Owner |\n|---|---|---|\n| Oven | Shop | Kim |\n| a \\| b | | |";
    check(ListKind::OpenItems, table, &["Oven — Shop\nOwner: Kim", "a | b"]);
}

#[test]
fn a_block_knows_its_place() {
    let lines = scan("# Title\nIntro\n## Group\n - [x] One\n   more\n\n");
    let blocks = split(&lines, ListKind::Notes);
    let [intro, item] = &blocks[..] else { panic!("{blocks:?}") };

    assert_eq!((intro.shape, intro.heading, intro.tick), (Shape::Plain, "", None));
    assert_eq!((item.shape, item.heading, item.tick), (Shape::Bullet, "Group", Some(Tick::Ticked)));
    assert_eq!((item.line, item.last_line, item.span.clone()), (4, 5, 23..42));
}
