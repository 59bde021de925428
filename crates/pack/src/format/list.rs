//! Entries that are items of a list: rules, terms, decisions and open items.

use memkit_core::{EntryId, Extent};
use std::collections::HashSet;

use memkit_core::{Entry, Kind, Problem, Status, dates, text};

use super::item::{Item, Parsed, end_mark};
use super::waiting;
use crate::blocks::{self, Block, EMPTY_BOXES, Shape};
use crate::lines::{self, Class, Line};
use crate::syntax::fields::{self, Fields};

/// The heading for items that we add below headings of the user's own.
const MORE: &str = "More";

pub(crate) fn parse(source: &str, lines: &[Line], kind: Kind) -> Parsed {
    let (mut parsed, blocks) = (Parsed::default(), blocks::split(lines, kind));
    let first_listed = blocks.iter().position(|block| block.shape != Shape::Plain).unwrap_or(0);
    for (index, block) in blocks.iter().enumerate() {
        let Some(mut item) = read(source, block, kind, &mut parsed.problems) else { continue };
        // Words above a list introduce it, unless they are clearly an item themselves.
        let entry = &mut item.entry;
        let is_item =
            block.ticked.is_some() || entry.owner.is_some() || entry.triggers != Default::default();
        if kind == Kind::Waiting && index < first_listed && !is_item {
            (entry.kind, entry.status) = (Kind::Note, Status::Final);
        }
        parsed.items.push(item);
    }
    // A union merge keeps both the open line and the one that the other side ticked or replaced.
    let twin = |entry: &Entry| (entry.fingerprint(), entry.date.clone());
    let over: HashSet<_> = parsed
        .items
        .iter()
        .map(|item| &item.entry)
        .filter(|entry| is_over(entry))
        .map(twin)
        .collect();
    for Item { entry, .. } in parsed.items.iter_mut().filter(|item| {
        !over.is_empty() && !is_over(&item.entry) && over.contains(&twin(&item.entry))
    }) {
        entry.status = if entry.kind == Kind::Waiting { Status::Done } else { Status::Superseded };
    }
    parsed
}

fn is_over(entry: &Entry) -> bool {
    matches!(entry.status, Status::Done | Status::Superseded)
}

/// The bytes of the items in `lines` that are done or superseded.
pub fn over(lines: &[Line], kind: Kind) -> Vec<std::ops::Range<usize>> {
    parse("", lines, kind)
        .items
        .into_iter()
        .filter(|item| is_over(&item.entry))
        .map(|item| item.span)
        .collect()
}

/// The entry that `block` holds, unless it is only a stand-in such as "none yet".
pub(crate) fn read(
    source: &str,
    block: &Block,
    kind: Kind,
    problems: &mut Vec<Problem>,
) -> Option<Item> {
    let mut fields = Fields::default();
    let literal = literal(&block.text, &mut fields);
    let mut body = literal.clone().unwrap_or_else(|| fields.extract(&block.text));
    let (words, heading) = (text::spaced_words(&body), text::spaced_words(block.heading));
    let stands_in =
        ["  ", " none ", " none yet ", " nothing ", " nothing yet ", " n a ", " tbd ", " empty "]
            .contains(&words.as_str())
            || block.shape == Shape::Plain && body.ends_with(':') && words.len() < 30;
    if literal.is_none() && stands_in {
        return None;
    }
    let mut entry = Entry {
        id: EntryId::new(source, Extent::Lines { first: block.line, last: block.last_line }),
        kind,
        ..Entry::default()
    };
    let says =
        |phrases: &[&str]| literal.is_none() && phrases.iter().any(|phrase| words.contains(phrase));
    let marked = |marks: &[&str]| {
        literal.is_none()
            && marks.iter().any(|mark| {
                body.to_lowercase().contains(&format!("({mark}"))
                    || body.to_lowercase().contains(&format!("[{mark}"))
                    || body.starts_with(&mark.to_uppercase())
            })
    };
    // In "~~Ask Bob~~ Ask Carla", the item goes on in other words.
    let goes_on = |rest: &str| {
        kind == Kind::Waiting
            && rest.trim_start().starts_with(char::is_alphabetic)
            && !rest.to_lowercase().contains("done")
    };
    let struck = literal.is_none()
        && body
            .strip_prefix("~~")
            .and_then(|rest| rest.split_once("~~"))
            .is_some_and(|parts| !goes_on(parts.1));
    entry.status = match kind {
        Kind::Waiting
            if block.ticked == Some(true)
                || is_done_heading(block.heading)
                || struck
                || marked(&["done", "closed", "resolved", "✅"]) =>
        {
            Status::Done
        }
        Kind::Waiting => Status::Open,
        _ if struck
            || marked(&["superseded", "reversed"])
            || kind == Kind::Decision
                && (says(&[" superseded by "]) || heading.starts_with(" superseded ")) =>
        {
            Status::Superseded
        }
        Kind::Decision
            if says(&[" provisional ", " provisionally ", " tentative "])
                && !says(&[" no longer provisional ", " not provisional "])
                || heading.contains(" provisional ") =>
        {
            Status::Provisional
        }
        _ => Status::Final,
    };
    let major = heading.contains(" major ")
        || marked(&["major"])
        || says(&[" major "])
            && words.split(' ').take(5).any(|word| word == "major")
            && body.contains("ajor:");
    fields.apply(&mut entry, problems);
    // A date that opens the item, or its heading, is the item's own.
    let opening = dates::find(&body).filter(|found| literal.is_none() && found.range.start <= 2);
    let within = || {
        [body.as_str(), block.heading]
            .into_iter()
            .filter(|_| kind == Kind::Decision)
            .find_map(|text| Some(dates::find(text)?.shown(text)))
    };
    if entry.date.is_none() {
        entry.date = opening.as_ref().map(|found| found.shown(&body)).or_else(within);
        if let Some(found) = opening.as_ref().filter(|found| found.date == dates::Date::Ambiguous) {
            problems.push(Problem::new(
                source,
                block.line,
                format!("`{}` could be two dates", found.shown(&body)),
                dates::REMEDY,
            ));
        }
    }
    let opening = opening.filter(|found| entry.date == Some(found.shown(&body)));
    let said = opening.as_ref().map_or(&*body, |found| {
        body[found.range.end..]
            .trim_start_matches(|sign: char| sign.is_whitespace() || "-—–:]~".contains(sign))
    });
    let said = said.strip_prefix("** ").or(said.strip_prefix("**: ")).unwrap_or(said).to_owned();
    let bold = said
        .strip_prefix("**")
        .and_then(|rest| rest.split_once("**"))
        .map(|parts| parts.0.trim_end_matches(':').to_owned());
    entry.title = bold
        .unwrap_or_else(|| text::headline(said.split(" **Why:**").next().unwrap_or(&said), 100));
    if kind == Kind::Waiting {
        waiting::infer(&said, &mut entry, problems);
    } else if kind == Kind::Note && block.heading != MORE {
        entry.summary = block.heading.to_owned();
    }
    if matches!(kind, Kind::Decision | Kind::Diary) && entry.day().is_some() && !said.is_empty() {
        body = said;
    }
    entry.body = body;
    Some(Item {
        entry,
        span: block.span.clone(),
        major: major || fields.get("weight") == Some("major"),
        ..Item::default()
    })
}

/// The text of an item that is one JSON string and its fields. Nothing in that string is markup.
fn literal(item: &str, fields: &mut Fields) -> Option<String> {
    let mut strings = serde_json::Deserializer::from_str(item.starts_with('"').then_some(item)?)
        .into_iter::<String>();
    let (text, mut found) = (strings.next()?.ok()?, Fields::default());
    found.extract(&item[strings.byte_offset()..]).is_empty().then(|| {
        *fields = found;
        text
    })
}

fn is_done_heading(heading: &str) -> bool {
    let words = text::spaced_words(heading);
    [" done ", " closed ", " completed ", " finished ", " resolved "]
        .iter()
        .any(|word| words.starts_with(word))
}

/// Reads `text` as one item typed on its own.
pub fn read_one(text: &str, kind: Kind) -> Option<Entry> {
    let block = Block {
        line: 1,
        last_line: 1,
        span: 0..0,
        text: text.to_owned(),
        ticked: None,
        shape: Shape::Bullet(0),
        heading: "",
    };
    read("", &block, kind, &mut Vec::new()).map(|item| item.entry)
}

/// The lines for `entry`. Where the plain form wouldn't read back the same, the text is written as
/// a JSON string.
pub fn render(entry: &Entry, major: bool) -> String {
    let some = |value: Option<String>| value.into_iter().collect::<Vec<_>>();
    let (triggers, date) = (&entry.triggers, entry.date.clone().unwrap_or_default());
    let write = |literal: bool| {
        let opens_with_date =
            matches!(entry.kind, Kind::Decision | Kind::Diary) && entry.day().is_some() && !literal;
        let group = fields::group(&[
            (
                "date",
                some(
                    entry.date.clone().filter(|_| entry.kind != Kind::Waiting && !opens_with_date),
                ),
            ),
            (
                "status",
                some(
                    (entry.kind == Kind::Decision || entry.status == Status::Provisional)
                        .then(|| entry.status.to_string()),
                ),
            ),
            ("weight", some(major.then(|| "major".into()))),
            ("cues", entry.cues.clone()),
            ("keywords", triggers.keywords.clone()),
            ("paths", triggers.paths.clone()),
            ("commands", triggers.commands.clone()),
            ("guard", some(triggers.guard.map(|guard| guard.to_string()))),
            ("due", some(triggers.due.map(|due| due.to_string()))),
            ("owner", some(entry.owner.clone())),
        ]);
        let body = if literal { fields::quote(&entry.body) } else { entry.body.clone() };
        let (first, rest) = body.split_once('\n').unwrap_or((&body, ""));
        let rest: String = rest
            .lines()
            .map(|line| if line.is_empty() { "\n".into() } else { format!("\n  {line}") })
            .collect();
        match entry.kind {
            Kind::Waiting => format!("- [ ] {first}{group} <!-- added {date} -->{rest}\n"),
            _ => format!(
                "- {}{first}{group}{rest}{}\n",
                if opens_with_date { format!("{date}: ") } else { String::new() },
                if rest.is_empty() { rest.clone() } else { format!(" {}", end_mark()) }
            ),
        }
    };
    let plain = write(false);
    let reads_back = |item: &Item| {
        let essence = |entry: &Entry| {
            (
                entry.body.clone(),
                entry.date.clone(),
                entry.status,
                entry.cues.clone(),
                entry.triggers.guard,
            )
        };
        essence(&item.entry) == essence(entry)
            && item.major == major
            && (entry.kind == Kind::Waiting || item.entry.triggers == *triggers)
    };
    // The client takes `@some/file` in an imported file for another import.
    let imports = entry
        .body
        .split_whitespace()
        .any(|word| word.starts_with('@') && word.contains(['/', '.']));
    let lines = lines::scan(&plain);
    let opens = lines.iter().any(|line| {
        line.class == Class::Text
            && (lines::fence(line.text.trim()).is_some() || line.text.trim().starts_with("<!--"))
    });
    let safe = !imports
        && !opens
        && matches!(&parse("", &lines, entry.kind).items[..], [item] if reads_back(item));
    if safe { plain } else { write(true) }
}

/// `text` with the rendered `item` after the last of `lines`, but above a heading such as "Done".
pub fn add(text: &str, lines: &[Line], item: &str) -> String {
    let ends_list = |line: &Line| {
        matches!(line.class, Class::Heading(_))
            && (is_done_heading(line.title())
                || text::spaced_words(line.title()).starts_with(" superseded "))
    };
    let open = &lines[..lines.iter().position(ends_list).unwrap_or(lines.len())];
    let blocks = blocks::split(open, Kind::Waiting);
    let at = lines::end_of(open).or(lines.first().map(|line| line.start)).unwrap_or(text.len());
    let follows = blocks.last().filter(|block| block.span.end == at).map(|block| block.shape);
    // A bullet under bare lines would turn those into the list's introduction.
    let bare = item.starts_with("- [ ]")
        && !blocks.is_empty()
        && blocks.iter().all(|block| block.shape == Shape::Plain);
    // Under an entry that is a heading, a bullet would be read as part of it. And a new rule must
    // not fall under the user's last heading, which may be "Never".
    let kind = if item.starts_with("- [ ]") { Kind::Waiting } else { Kind::Decision };
    let last_heading = open.iter().skip(1).rev().find_map(|line| {
        if let Class::Heading(level @ 2..) = line.class {
            Some((level, line.title()))
        } else {
            None
        }
    });
    let entry_heading = blocks::split(open, kind)
        .pop()
        .filter(|block| block.shape == Shape::Section)
        .and_then(|block| open.iter().find(|line| line.number == block.line));
    let level = entry_heading.map(|line| line.text.len() - line.text.trim_start_matches('#').len());
    match level.or(last_heading
        .filter(|heading| kind != Kind::Waiting && heading.1 != MORE)
        .map(|heading| heading.0))
    {
        Some(level) => {
            lines::insert(text, at, &format!("{} {MORE}\n\n{item}", "#".repeat(level)), true)
        }
        None if bare => lines::insert(text, at, &item[2..], true),
        None => lines::insert(text, at, item, !matches!(follows, Some(Shape::Bullet(_)))),
    }
}

/// `text` with a field added to the first line of `item`. The field `done` also ticks its box.
pub fn annotate(text: &str, item: &Item, key: &str, values: &[String]) -> String {
    let line = text[item.span.clone()].lines().next().unwrap_or("");
    let trimmed = line.trim_end();
    let end = match trimmed.rfind(" <!--") {
        Some(comment) if trimmed.ends_with("-->") => comment,
        _ if trimmed.starts_with('|') => trimmed.trim_end_matches('|').trim_end().len(),
        _ => trimmed.len(),
    };
    let mut head = line[..end].to_owned();
    let empty_box = EMPTY_BOXES.iter().find(|mark| {
        blocks::bullet(trimmed.trim_start())
            .unwrap_or(trimmed.trim_start_matches(['#', ' ']))
            .starts_with(*mark)
    });
    if let Some(mark) = empty_box.filter(|_| key == "done") {
        head = head.replacen(mark, "[x]", 1);
    }
    lines::replace(
        text,
        item.span.start..item.span.start + end,
        &(head + &fields::group(&[(key, values.to_vec())])),
    )
}
