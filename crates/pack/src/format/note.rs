//! A note: one fact in a file of its own.

use memkit_core::{Entry, Kind, Problem, Status, dates, text};
use memkit_core::{EntryId, Extent};

use crate::front_matter::{FrontMatter, flow_list, scalar};
use crate::syntax::fields::{self, Fields};
use crate::{Item, Parsed};

pub(crate) fn parse(source: &str, content: &str) -> Parsed {
    let mut problems = Vec::new();
    let front = FrontMatter::parse(content).unwrap_or_default();
    let pieces = [
        content[..front.span.start].trim(),
        &front.stray.join("\n"),
        content[front.span.end..].trim_matches('\n').trim_end(),
    ];
    let body =
        pieces.iter().filter(|piece| !piece.is_empty()).copied().collect::<Vec<_>>().join("\n\n");
    let free = |names: [&str; 2]| {
        names
            .iter()
            .filter_map(|name| front.get(name))
            .map(|key| key.text())
            .find(|value| !value.is_empty())
    };
    let heading = || {
        Some(
            body.lines()
                .next()?
                .strip_prefix('#')?
                .trim_start_matches('#')
                .strip_prefix(' ')?
                .trim()
                .to_owned(),
        )
    };
    let mut entry = Entry {
        id: EntryId::new(source, Extent::File),
        title: free(["name", "title"])
            .or_else(heading)
            .unwrap_or_else(|| stem(source).replace(['-', '_'], " ")),
        summary: free(["description", "summary"]).unwrap_or_default(),
        body,
        ..Entry::default()
    };
    let mut found = Fields::default();
    for key in &front.keys {
        match fields::key(&key.name) {
            Some(list @ ("paths" | "commands" | "keywords" | "cues")) => {
                found.0.push((list, key.list()))
            }
            Some(name) if found.get(name).is_none() && name != "due" => {
                found.0.push((name, vec![key.word()]))
            }
            _ => {}
        }
    }
    found.apply(&mut entry, &mut problems);
    if entry.date.is_none() {
        let stamps = ["modified", "updated", "created"]
            .iter()
            .filter_map(|name| front.get(name))
            .map(|key| key.word());
        entry.date = [stem(source).to_owned()]
            .into_iter()
            .chain(stamps)
            .find_map(|text| Some(dates::find(&text)?.day()?.to_string()));
    }
    if entry.note_type == Some(memkit_core::NoteType::Decision) {
        entry.kind = Kind::Decision;
    }
    if front.span.is_empty()
        && content.trim_start().starts_with("---\n")
        && content
            .lines()
            .take(4)
            .any(|line| line.starts_with("name:") || line.starts_with("description:"))
    {
        problems.push(Problem::new(
            source,
            1,
            "the front matter is never closed, so it is read as text",
            "end it with a line of ---",
        ));
    }
    let is_empty = entry.body.is_empty() && front.keys.is_empty();
    Parsed {
        items: if is_empty {
            Vec::new()
        } else {
            vec![Item { entry, span: 0..content.len(), ..Item::default() }]
        },
        problems,
    }
}

/// The file's name without its folder and its extension.
pub fn stem(source: &str) -> &str {
    let name = source.rsplit('/').next().unwrap_or(source);
    name.rsplit_once('.').map_or(name, |parts| parts.0)
}

/// The text of the file for `entry`.
pub fn render(entry: &Entry) -> String {
    let list = |values: &[String]| (!values.is_empty()).then(|| flow_list(values));
    let keys = [
        ("name", Some(scalar(&entry.title))),
        ("description", (!entry.summary.is_empty()).then(|| scalar(&entry.summary))),
        ("type", entry.note_type.as_ref().map(ToString::to_string)),
        ("date", entry.day().map(|day| day.to_string()).or(entry.date.as_deref().map(scalar))),
        ("status", (entry.status != Status::Final).then(|| entry.status.to_string())),
        ("cues", list(&entry.cues)),
        ("keywords", list(&entry.triggers.keywords)),
        ("paths", list(&entry.triggers.paths)),
        ("commands", list(&entry.triggers.commands)),
        ("guard", entry.triggers.guard.map(|guard| guard.to_string())),
    ];
    let front: String =
        keys.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", value?))).collect();
    format!("---\n{front}---\n{}\n", entry.body)
}

/// A file name for `title`, without the extension: letters, digits and dashes only.
pub fn slug(title: &str) -> String {
    let words = text::spaced_words(title).trim().replace(' ', "-");
    let cut = words.floor_char_boundary(72);
    let slug = if cut < words.len() {
        words[..cut].rsplit_once('-').map_or(&words[..cut], |parts| parts.0)
    } else {
        &words
    };
    if slug.is_empty() { "note".into() } else { slug.into() }
}

/// Whether the text gives a reason.
pub fn has_reason(body: &str) -> bool {
    let words = text::spaced_words(body);
    [
        " why ",
        " because ",
        " reason ",
        " rationale ",
        " so that ",
        " otherwise ",
        " weil ",
        " warum ",
        " parce ",
        " pourquoi ",
        " porque ",
        " protože ",
        " proč ",
    ]
    .iter()
    .any(|word| words.contains(word))
        || ["原因", "因为", "为什么", "理由", "이유", "때문"].iter().any(|word| body.contains(word))
}
