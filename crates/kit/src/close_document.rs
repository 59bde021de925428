//! Reads the document that `close -` takes: a heading for each part.

use anyhow::Result;
use memkit_core::{Entry, Kind, Status, text, usage};
use memkit_pack::blocks;
use memkit_pack::lines::{self, Class, Line};

use crate::close::Closing;
use crate::facts::Fact;

const PARTS: &str = "Summary, Next, State, Decisions, New items, Finished, Narrative";

impl Closing {
    pub fn from_document(document: &str) -> Result<Self> {
        let document = text::unix_lines(document);
        let (all, mut closing) = (lines::scan(&document), Self::default());
        let level = all.iter().find_map(|line| part(line).map(|_| line.class));
        let is_boundary = |line: &Line| {
            Some(line.class) == level
                || part(line).is_some()
                    && level < Some(line.class)
                    && line.class <= Class::Heading(2)
        };
        for lines in all.chunk_by(|_, next| !is_boundary(next)) {
            let (first, body) = (&lines[0], &lines[1..]);
            let whole = || {
                body.iter().map(|line| line.text).collect::<Vec<_>>().join("\n").trim().to_owned()
            };
            let items = |kind| {
                blocks::split(
                    body,
                    if kind == Kind::Waiting {
                        blocks::Holds::OpenItems
                    } else {
                        blocks::Holds::Decisions
                    },
                )
                .into_iter()
                .map(|block| block.text)
                .filter(move |item| memkit_pack::list::read_one(item, kind).is_some())
            };
            let once = |slot: &mut Option<String>| match slot.replace(whole()) {
                Some(_) => {
                    usage!(
                        "standard input:{}: `{}` is there twice; give each part once",
                        first.number,
                        first.title()
                    )
                }
                None => anyhow::Ok(()),
            };
            match part(first) {
                Some("summary") => once(&mut closing.summary)?,
                Some("next") => once(&mut closing.next)?,
                Some("state") => once(&mut closing.state)?,
                Some("narrative") => once(&mut closing.narrative)?,
                Some("decisions") => closing.decisions.extend(
                    items(Kind::Decision)
                        .map(|item| decision(&item))
                        .collect::<Result<Vec<_>>>()?,
                ),
                Some("new") => closing.opened.extend(items(Kind::Waiting)),
                Some(_) => closing.finished.extend(items(Kind::Waiting)),
                None if !lines::has_text(lines) => {}
                None => usage!(
                    "standard input:{}: `{}` is no part of a close; put each under a heading: {PARTS}",
                    first.number,
                    text::clip(first.title(), 40)
                ),
            }
        }
        Ok(closing)
    }
}

/// The part that a heading names.
fn part(line: &Line) -> Option<&'static str> {
    let words =
        matches!(line.class, Class::Heading(_)).then(|| text::spaced_words(line.title()))?;
    let names: [&[&str]; 7] = [
        &["summary", "last session", "handoff"],
        &["next", "next action", "next step", "first action"],
        &["state", "current state", "phase"],
        &["decisions", "decision", "decided"],
        &[
            "new",
            "new items",
            "new loops",
            "new flags",
            "open",
            "open items",
            "open loops",
            "new open items",
            "waiting",
            "wait",
            "loops",
            "flags",
        ],
        &[
            "finished",
            "finished items",
            "done",
            "done items",
            "closed",
            "closed loops",
            "closed flags",
            "completed",
        ],
        &["narrative", "diary", "log", "full"],
    ];
    names.into_iter().find(|names| names.contains(&words.trim())).map(|names| names[0])
}

/// "What, because why", or "What. Why: why", with `(major)` or `(provisional)` where they apply.
fn decision(item: &str) -> Result<Fact> {
    let major = ["(major)", "[major]"].iter().any(|mark| item.to_lowercase().contains(mark))
        || item.contains("weight: major");
    let read = memkit_pack::list::read_one(item, Kind::Decision).unwrap_or_default();
    let words = ["(major)", "[major]", "(minor)", "(final)", "(provisional)"]
        .iter()
        .fold(text::one_line(&read.body), |words, mark| words.replace(mark, ""));
    let lower = words.to_ascii_lowercase();
    let Some((at, mark)) = ["**why:**", "why:", "reason:", " because "]
        .iter()
        .find_map(|mark| Some((lower.find(mark)?, *mark)))
    else {
        usage!("the decision `{}` has no reason; end it with `Why: …`", text::clip(&words, 60));
    };
    let what = words[..at].trim_end_matches([' ', ',', ';', '-', '—', '(', '|']).trim();
    let why = words[at + if mark == " because " { 0 } else { mark.len() }..].trim();
    let why = if words[..at].ends_with('(') { why.trim_end_matches(')') } else { why };
    let status =
        if read.status == Status::Provisional { Status::Provisional } else { Status::Final };
    let entry = Entry {
        title: text::headline(what, 100),
        body: what.to_owned(),
        status,
        note_type: Some(memkit_core::NoteType::Decision),
        cues: read.cues,
        triggers: read.triggers,
        ..Entry::default()
    };
    Ok(Fact { entry, why: Some(why.to_owned()), major, ..Fact::default() })
}
