//! Tables of cases for reading, writing and editing lists.

use chrono::NaiveDate;
use memkit_core::{Entry, Kind, ListKey, Status};

use super::{Annotation, add, annotate, parse, render};
use crate::format::item::{Item, Weight};
use crate::syntax::lines::scan;

fn items(kind: Kind, text: &str) -> Vec<Item> {
    parse("LIST.md", &scan(text), kind).items
}

/// The one entry in `text`.
#[track_caller]
fn only(kind: Kind, text: &str) -> Entry {
    let mut items = items(kind, text);
    assert_eq!(items.len(), 1, "{text}");
    items.remove(0).entry
}

fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

#[test]
fn statuses() {
    for (kind, text, expected) in [
        (Kind::Waiting, "- [ ] Ask Bob", Status::Open),
        (Kind::Waiting, "- [x] Ask Bob", Status::Done),
        (Kind::Waiting, "- Ask Bob (done)", Status::Done),
        (Kind::Waiting, "- DONE Ask Bob", Status::Done),
        (Kind::Waiting, "- Ask Bob (status: Resolved)", Status::Done),
        (Kind::Waiting, "- Ask Bob\n  - done: no", Status::Open),
        (Kind::Waiting, "- ~~Ask Bob~~", Status::Done),
        (Kind::Waiting, "- ~~Ask Bob~~ Ask Carla", Status::Open),
        (Kind::Waiting, "## Done\n- Ask Bob", Status::Done),
        (Kind::Waiting, "## Not done\n- Ask Bob", Status::Open),
        (Kind::Waiting, "- \"Ask Bob (done)\"", Status::Open),
        (Kind::Decision, "- Use Redis", Status::Final),
        (Kind::Decision, "- ~~Use Redis~~ Use Postgres", Status::Final),
        (Kind::Decision, "- Use Redis, superseded by the next", Status::Superseded),
        (Kind::Decision, "## Superseded\n- Use Redis", Status::Superseded),
        (Kind::Decision, "- Use Redis, provisionally", Status::Provisional),
        (Kind::Decision, "- Use Redis, no longer provisional", Status::Final),
        (Kind::Decision, "## Provisional\n- Use Redis (status: final)", Status::Final),
        (Kind::Note, "- Use Redis [superseded]", Status::Superseded),
        (Kind::Note, "- A provisional licence is enough", Status::Final),
    ] {
        assert_eq!(only(kind, text).status, expected, "{text}");
    }
}

#[test]
fn weights() {
    for (text, expected) in [
        ("- Use Redis (weight: major)", Weight::Major),
        ("- Major: Use Redis", Weight::Major),
        ("### Major\n- Use Redis", Weight::Major),
        ("- Pin the major version", Weight::Minor),
    ] {
        assert_eq!(items(Kind::Decision, text)[0].weight, expected, "{text}");
    }
}

#[test]
fn dates_and_titles_of_decisions() {
    for (text, date, title, body) in [
        ("- 2026-01-09: Gas", "2026-01-09", "Gas", "Gas"),
        ("- **9 Jan 2026**: Gas **Why:** cost", "2026-01-09", "Gas", "Gas **Why:** cost"),
        ("## 2026-01-09\n- **Oven:** gas", "2026-01-09", "Oven", "**Oven:** gas"),
        ("- Gas, as of 9 Jan", "9 Jan", "Gas, as of 9 Jan", "Gas, as of 9 Jan"),
        ("- 1 May is off (date: 2026-01-09)", "2026-01-09", "1 May is off", "1 May is off"),
    ] {
        let entry = only(Kind::Decision, text);
        assert_eq!([entry.date.unwrap(), entry.title, entry.body], [date, title, body]);
    }
}

#[test]
fn stand_ins_are_no_items() {
    for text in ["- None yet.", "- N/A", "- …", "Still open:"] {
        assert!(items(Kind::Waiting, text).is_empty(), "{text}");
    }
}

#[test]
fn words_above_open_items_introduce_them() {
    let items = items(Kind::Waiting, "Things we owe.\n\nCall (owner: Sam)\n\n- Pay");
    let kinds: Vec<Kind> = items.iter().map(|item| item.entry.kind).collect();
    assert_eq!(kinds, [Kind::Note, Kind::Waiting, Kind::Waiting]);
}

#[test]
fn an_item_that_a_merge_doubled_is_done() {
    let merged = "- [ ] Pay <!-- added 2026-01-09 -->\n\
                  - [x] Pay (done: 2026-01-10) <!-- added 2026-01-09 -->\n\
                  - [ ] Pay <!-- added 2026-02-09 -->\n";
    let items = items(Kind::Waiting, merged);
    let statuses: Vec<Status> = items.iter().map(|item| item.entry.status).collect();
    assert_eq!(statuses, [Status::Done, Status::Done, Status::Open]);
}

#[test]
fn owners() {
    for (text, body, owner) in [
        ("1. Call (Owner: Sam, due: 15 Jan 2027)", "Call", "Sam"),
        ("- Call\n  - assignee: Sam\n  - a detail", "Call\n- a detail", "Sam"),
        ("- Call. **Owner:** Sam, today", "Call. **Owner:** Sam, today", "Sam"),
        ("| Item | Owner | Status |\n|---|---|---|\n| Call | Kim | open |", "Call", "Kim"),
    ] {
        let entry = only(Kind::Waiting, text);
        assert_eq!([entry.body, entry.owner.unwrap()], [body, owner]);
    }
}

#[test]
fn due_dates() {
    for (text, expected) in [
        ("- Call (due: 15 Jan 2027)", Some("2027-01-15")),
        ("- Call\n  - **Due:** 2027-02-01", Some("2027-02-01")),
        ("- Call on the 3rd of May 2027", Some("2027-05-03")),
        ("- Call in March 2027", Some("2027-03-01")),
        ("- Call by 2027-05-03 (due: 2027-01-15)", Some("2027-01-15")),
        ("- Call, broken since 2026-01-09", None),
    ] {
        assert_eq!(only(Kind::Waiting, text).when.due, expected.map(day), "{text}");
    }
}

#[test]
fn dates_that_cannot_fire_are_reported() {
    for (text, expected) in [
        ("- Call by 3 May", "`3 May` has no year, so it never comes up"),
        ("- Call by 03/04/2027", "`03/04/2027` could be two dates, so it never comes up"),
        ("- Call (due: soon)", "`due: soon` is not a full date, so it never comes up"),
        ("- 03/04/2027 Call", "`03/04/2027` could be two dates"),
    ] {
        assert_eq!(parse("", &scan(text), Kind::Waiting).problems[0].message, expected);
    }
}

#[test]
fn conditions_give_triggers() {
    let triggers = only(Kind::Waiting, "- Before `git push` of `src/a` or `Makefile`, lint").when;
    assert_eq!(triggers.condition.as_ref().unwrap(), "`git push` of `src/a` or `Makefile`");
    assert_eq!(triggers[ListKey::Commands], ["git push"]);
    assert_eq!(triggers[ListKey::Paths], ["src/a", "Makefile"]);

    assert_eq!(only(Kind::Waiting, "- After 1 March 2027, call").when.condition, None);
}

#[test]
fn no_break_spaces_lose_no_trigger() {
    let text = "- [ ] Add VAT (paths: src/a b/**) soon ✅".replace(' ', "\u{a0}");
    let entry = only(Kind::Waiting, &text);
    assert_eq!(entry.body, "Add VAT soon ✅");
    assert_eq!(entry.when[ListKey::Paths], ["src/a b/**"]);
}

#[test]
fn a_written_item_reads_back() {
    for (kind, body, expected) in [
        (Kind::Note, "Use gas", "- Use gas (date: 2026-01-09)\n"),
        (Kind::Decision, "Use gas", "- 2026-01-09: Use gas (status: final)\n"),
        (Kind::Waiting, "Call\n\nSam", "- [ ] Call <!-- added 2026-01-09 -->\n\n  Sam\n"),
        (Kind::Waiting, "A (who: B)", "- [ ] \"A (who: B)\" <!-- added 2026-01-09 -->\n"),
        (Kind::Note, "Use (guard: deny)", "- \"Use (guard: deny)\" (date: 2026-01-09)\n"),
        (Kind::Note, "See @a/b.md", "- \"See \\u0040a/b.md\" (date: 2026-01-09)\n"),
        (Kind::Note, "Run\n```", "- \"Run\\n```\" (date: 2026-01-09)\n"),
        (Kind::Note, "None", "- \"None\" (date: 2026-01-09)\n"),
    ] {
        let status = if kind == Kind::Waiting { Status::Open } else { Status::Final };
        let date = Some("2026-01-09".to_owned());
        let entry = Entry { kind, status, date, body: body.to_owned(), ..Entry::default() };

        assert_eq!(render(&entry, Weight::Minor), expected);
        assert_eq!(only(kind, expected).body, body);
    }
}

#[test]
fn every_field_is_written() {
    let text = "- 2026-01-09: Use gas (status: provisional; weight: major; cues: a, b; \
                keywords: c; paths: d/**; commands: e; guard: ask; due: 2027-01-15; owner: Sam)\n";
    assert_eq!(render(&only(Kind::Decision, text), Weight::Major), text);
}

#[test]
fn adding() {
    for (text, item, expected) in [
        ("# List\n", "- New\n", "# List\n\n- New\n"),
        ("- Old\n", "- New\n", "- Old\n- New\n"),
        ("- Old\n\n## Done\n- Past\n", "- [ ] New\n", "- Old\n- [ ] New\n\n## Done\n- Past\n"),
        ("Call Sam\n", "- [ ] New\n", "Call Sam\n\n[ ] New\n"),
        ("# R\n## Never\n- Old\n", "- New\n", "# R\n## Never\n- Old\n\n## More\n\n- New\n"),
        ("# R\n## More\n- Old\n", "- New\n", "# R\n## More\n- Old\n- New\n"),
        ("### [ ] Old\n", "- [ ] New\n", "### [ ] Old\n\n### More\n\n- [ ] New\n"),
    ] {
        assert_eq!(add(text, &scan(text), item), expected);
    }
}

#[test]
fn annotating() {
    let cues = memkit_core::When::of(ListKey::Cues, vec!["a, b".to_owned()]);
    let done = Annotation::Done(day("2026-01-09"));
    for (text, annotation, expected) in [
        ("- [ ] Call\n  Sam\n", done, "- [x] Call (done: 2026-01-09)\n  Sam\n"),
        ("## ☐ Call <!-- a -->", done, "## [x] Call (done: 2026-01-09) <!-- a -->"),
        ("| Call | Sam |", done, "| Call | Sam (done: 2026-01-09) |"),
        ("- [ ] Call", Annotation::When(&cues), "- [ ] Call (cues: \"a, b\")"),
        ("- Gas", Annotation::SupersededBy("Wood"), "- Gas (superseded by: Wood)"),
    ] {
        assert_eq!(annotate(text, &items(Kind::Waiting, text)[0], annotation), expected);
    }
}
