//! Reads the document that `close -` takes: a heading for each part.

use anyhow::Result;
use memkit_core::{Entry, Kind, NoteType, Status, reason, text, usage};
use memkit_core::{Hint, private};
use memkit_pack::format::{Weight, list};
use memkit_pack::syntax::blocks::{self, ListKind};
use memkit_pack::syntax::lines::{self, Class, Line};

use super::closing::Closing;
use crate::ops::fact::Fact;

const HEADINGS: &str = "Summary, Next, State, Decisions, New items, Finished, Narrative";
/// What may follow a decision, and isn't part of its text.
const MARKS: [&str; 5] = ["(major)", "[major]", "(minor)", "(final)", "(provisional)"];

#[derive(Clone, Copy)]
enum Heading {
    Summary,
    Next,
    State,
    Narrative,
    Decisions,
    NewItems,
    Finished,
}

pub fn from_document(document: &str) -> Result<Closing> {
    let document = text::unix_lines(document);
    if !private::flagged_lines(&document).is_empty() {
        usage!(
            "a closing can't be `private: true`, so nothing was written; save that text with {}",
            Hint::run("log --private -")
        );
    }
    let all = lines::scan(&document);
    let level = all.iter().find(|line| heading(line).is_some()).map(|line| line.class);

    let open_items = |body| items(body, ListKind::OpenItems, Kind::Waiting);
    let mut closing = Closing::default();
    for section in all.chunk_by(|_, next| !starts_section(next, level)) {
        let (first, body) = (&section[0], &section[1..]);
        match heading(first) {
            Some(Heading::Summary) => set_once(&mut closing.summary, first, body)?,
            Some(Heading::Next) => set_once(&mut closing.next, first, body)?,
            Some(Heading::State) => set_once(&mut closing.state, first, body)?,
            Some(Heading::Narrative) => set_once(&mut closing.narrative, first, body)?,
            Some(Heading::NewItems) => closing.opened.extend(open_items(body)),
            Some(Heading::Finished) => closing.finished.extend(open_items(body)),
            Some(Heading::Decisions) => {
                let decided = items(body, ListKind::Decisions, Kind::Decision);
                closing.decisions.extend(decided.iter().map(|item| decision(item)));
            }
            // A title on top.
            None if !lines::has_text(section) => {}
            None => usage!(
                "standard input:{}: `{}` is no part of a close; put each under a heading: \
                {HEADINGS}",
                first.number,
                text::truncate(first.title(), 40)
            ),
        }
    }
    Ok(closing)
}

/// Any heading at the `level` of the first known one starts a section, so that a mistyped one is
/// noticed. Under `# Handoff`, `## Next` does too. A `### Next` within the narrative doesn't.
fn starts_section(line: &Line, level: Option<Class>) -> bool {
    Some(line.class) == level
        || level == Some(Class::Heading(1))
            && line.class == Class::Heading(2)
            && heading(line).is_some()
}

fn heading(line: &Line) -> Option<Heading> {
    if !matches!(line.class, Class::Heading(_)) {
        return None;
    }
    Some(match text::spaced_words(line.title()).trim() {
        "summary" | "last session" | "handoff" => Heading::Summary,
        "next" | "next action" | "next step" | "first action" => Heading::Next,
        "state" | "current state" | "phase" => Heading::State,
        "narrative" | "diary" | "log" | "full" => Heading::Narrative,
        "decisions" | "decision" | "decided" => Heading::Decisions,
        "new" | "new items" | "new loops" | "new flags" | "new open items" | "open"
        | "open items" | "open loops" | "waiting" | "wait" | "loops" | "flags" => Heading::NewItems,
        "finished" | "finished items" | "done" | "done items" | "closed" | "closed loops"
        | "closed flags" | "completed" => Heading::Finished,
        _ => return None,
    })
}

fn set_once(part: &mut Option<String>, heading: &Line, body: &[Line]) -> Result<()> {
    if part.is_some() {
        let (number, title) = (heading.number, heading.title());
        usage!("standard input:{number}: `{title}` is there twice; give each part once");
    }
    let lines: Vec<&str> = body.iter().map(|line| line.text).collect();
    *part = Some(lines.join("\n").trim().to_owned());
    Ok(())
}

/// The text of each item, without stand-ins such as "None".
fn items(body: &[Line], holds: ListKind, kind: Kind) -> Vec<String> {
    let texts = blocks::split(body, holds).into_iter().map(|block| block.text);
    texts.filter(|text| list::read_one(text, kind).is_some()).collect()
}

/// "What", "What, because why" or "What. Why: why", perhaps with `(major)` or `(provisional)`.
fn decision(item: &str) -> Fact {
    let read = list::read_one(item, Kind::Decision).unwrap_or_default();
    let mut words = text::one_line(&read.body);
    for mark in MARKS {
        words = words.replace(mark, "");
    }
    let (what, why) = split_reason(&words).unwrap_or((words.trim(), ""));

    let entry = Entry {
        title: text::headline(what, 100),
        body: what.to_owned(),
        status: if read.status == Status::Provisional { read.status } else { Status::Final },
        note_type: Some(NoteType::Decision),
        when: read.when,
        ..Entry::default()
    };
    Fact { entry, why: Some(why.to_owned()), weight: weight(item), ..Fact::default() }
}

fn weight(item: &str) -> Weight {
    let lower = item.to_lowercase();
    let is_major =
        lower.contains("(major)") || lower.contains("[major]") || item.contains("weight: major");
    if is_major { Weight::Major } else { Weight::Minor }
}

/// What was decided, and why. "Because" stays a part of the reason.
fn split_reason(words: &str) -> Option<(&str, &str)> {
    let (before, why) = reason::split(words)?;

    let what = before.trim_end_matches([' ', ',', ';', '-', '—', '(', '|']).trim();

    // "Use pnpm (why: it is quick)"
    let why = if before.ends_with('(') { why.trim_end_matches(')') } else { why };
    Some((what, why))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decision_is_split_from_its_reason() {
        for (words, what, why) in [
            ("Use pnpm. Why: it is quick.", "Use pnpm.", "it is quick."),
            ("Use pnpm — **Why:** it is quick", "Use pnpm", "it is quick"),
            ("Use pnpm (reason: it is quick)", "Use pnpm", "it is quick"),
            ("Use pnpm, because it is quick", "Use pnpm", "because it is quick"),
        ] {
            assert_eq!(split_reason(words), Some((what, why)));
        }
        assert_eq!(split_reason("Use pnpm"), None);
    }

    #[test]
    fn headings_are_known_by_other_names_and_at_other_levels() {
        for document in [
            "## Summary\nDid it.\n## Next\nRest.",
            "# Close\r\n\r\n### Last session:\r\nDid it.\r\n### FIRST ACTION\r\nRest.",
            "# Handoff\nDid it.\n## Next step\nRest.\n## Finished\n- None",
        ] {
            let closing = from_document(document).unwrap();
            assert_eq!(closing.summary.as_deref(), Some("Did it."), "{document}");
            assert_eq!(closing.next.as_deref(), Some("Rest."), "{document}");
            assert!(closing.finished.is_empty());
        }
    }

    #[test]
    fn a_deeper_heading_stays_in_its_part() {
        let closing = from_document("## Narrative\nOne.\n### Next\nTwo.").unwrap();
        assert_eq!(closing.narrative.as_deref(), Some("One.\n### Next\nTwo."));
    }
}
