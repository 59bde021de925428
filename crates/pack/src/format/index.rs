//! The index: lines that name notes, and facts that stand there alone.

use memkit_core::{EntryId, Extent};
use std::ops::Range;

use memkit_core::{Entry, Kind, text};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::lines::{self, Class, Line};
use crate::{Item, Parsed, blocks, list};

/// With more words than this before its link, a line is a fact that cites a note.
const LEAD_WORDS: usize = 3;

struct Link {
    range: Range<usize>,
    label: String,
    target: String,
}

pub(crate) fn parse(source: &str, lines: &[Line]) -> Parsed {
    let mut parsed = Parsed::default();
    for block in blocks::split(lines, Kind::Note) {
        let links = links(&block.text);
        let lead = links.first().map(|link| {
            block.text[..link.range.start]
                .split_whitespace()
                .filter(|word| word.contains(char::is_alphanumeric))
                .count()
        });
        if lead.is_none_or(|words| words > LEAD_WORDS) {
            parsed.items.extend(list::read(source, &block, Kind::Note, &mut parsed.problems));
            continue;
        }
        for (at, link) in links.iter().enumerate() {
            let end = links.get(at + 1).map_or(block.text.len(), |next| next.range.start);
            let hint = block.text[link.range.end..end]
                .trim_matches(|sign: char| sign.is_whitespace() || "-—–:*·|".contains(sign));
            let body =
                block.text[if at == 0 { 0 } else { link.range.start }..end].trim().to_owned();
            let entry = Entry {
                id: EntryId::new(
                    source,
                    Extent::Lines { first: block.line, last: block.last_line },
                ),
                title: link.label.clone(),
                summary: text::one_line(hint),
                body,
                ..Entry::default()
            };
            parsed.items.push(Item {
                entry,
                span: block.span.clone(),
                points_to: Some(memkit_core::Link::path(source, &link.target)),
                ..Item::default()
            });
        }
    }
    parsed
}

/// An `index.md`, which may list a sub-folder's notes and may be a note about an index. What isn't
/// a list of links is read as one note.
pub(crate) fn parse_with_note(source: &str, content: &str) -> Parsed {
    let mut links = parse(source, &lines::scan(content)).items;
    links.retain(|item| item.points_to.is_some());
    let rest = lines::remove(content, links.iter().map(|item| item.span.clone()));
    let mut parsed = if lines::has_text(&lines::scan(&rest)) || links.is_empty() {
        crate::note::parse(source, &rest)
    } else {
        Parsed::default()
    };
    parsed.items.extend(links);
    parsed
}

/// The links to Markdown files. A name in backticks or a wiki link counts where it comes first.
fn links(line: &str) -> Vec<Link> {
    let is_note =
        |target: &str| !target.contains("://") && target.to_ascii_lowercase().ends_with(".md");
    // The form that we write, taken directly: a large index is nearly all such lines.
    if let Some((label, rest)) = line.strip_prefix('[').and_then(|rest| rest.split_once("]("))
        && let Some((target, hint)) = rest.split_once(')')
        && is_note(target)
        && !label.contains(['[', ']', '\\', '*', '`'])
        && !target.contains(['%', '<', '('])
        && !hint.contains("](")
    {
        return vec![Link {
            range: 0..line.len() - hint.len(),
            label: label.to_owned(),
            target: target.to_owned(),
        }];
    }
    let (mut links, mut inside) = (Vec::<Link>::new(), false);
    for (event, range) in Parser::new_ext(line, Options::ENABLE_WIKILINKS).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                let wiki = matches!(link_type, LinkType::WikiLink { .. });
                let mut target = dest_url.split('#').next().unwrap_or("").replace("%20", " ");
                target += if wiki && !is_note(&target) { ".md" } else { "" };
                inside = is_note(&target) && (!wiki || links.is_empty());
                links.extend(inside.then(|| Link { range, label: String::new(), target }));
            }
            Event::End(TagEnd::Link) => inside = false,
            Event::Text(words) | Event::Code(words) if inside => {
                links.last_mut().into_iter().for_each(|link| link.label += &words)
            }
            Event::Code(name) if links.is_empty() && is_note(&name) && range.start < 4 => {
                links.push(Link { range, label: name.to_string(), target: name.to_string() })
            }
            _ => {}
        }
    }
    links
}

/// Whether an index line names its note with a real link. A name in backticks may be any file.
pub fn is_link(item: &Item) -> bool {
    item.entry.body.contains("](")
}

/// The line for the note in `file`, a path from the index's folder.
pub fn line(title: &str, file: &str, hint: &str) -> String {
    // No link, comment or `@` import can be made of the user's words.
    let inert = |words: &str| {
        text::one_line(words)
            .chars()
            .flat_map(|sign| "\\[]<@`".contains(sign).then_some('\\').into_iter().chain([sign]))
            .collect::<String>()
    };
    let target = if file.contains([' ', '(', ')']) { format!("<{file}>") } else { file.to_owned() };
    format!(
        "- [{}]({target}){}{}",
        inert(title),
        if hint.is_empty() { "" } else { " — " },
        inert(hint)
    )
}

/// `index` with the lines `new` at its end.
pub fn append(index: &str, new: &str) -> String {
    let lines = lines::scan(index);
    let follows_item = lines
        .iter()
        .rfind(|line| line.class != Class::Blank)
        .is_some_and(|line| blocks::bullet(line.text.trim()).is_some());
    lines::insert(
        index,
        lines::end_of(&lines).unwrap_or(0),
        new,
        !follows_item || blocks::bullet(new).is_none(),
    )
}

/// `index`, the text of the file `source`, without its links to the notes that `gone` accepts.
pub fn remove(source: &str, index: &str, gone: impl Fn(&str) -> bool) -> String {
    let items = parse(source, &lines::scan(index)).items;
    let mut edited = index.to_owned();
    for line in items.chunk_by(|one, other| one.span == other.span).rev() {
        let doomed: Vec<&Item> =
            line.iter().filter(|item| item.points_to.as_deref().is_some_and(&gone)).collect();
        let span = line[0].span.clone();
        if doomed.len() == line.len() {
            edited.replace_range(span, "");
        } else {
            let rest = doomed.iter().fold(index[span.clone()].to_owned(), |rest, item| {
                rest.replacen(&item.entry.body, "", 1)
            });
            edited.replace_range(span, &rest);
        }
    }
    edited
}
