//! Finds the links to notes in one line of an index.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::syntax::values;

/// A name in backticks counts if it starts within this many bytes, which leaves room for `**`.
const CODE_OFFSET: usize = 4;

pub(super) struct NoteLink {
    /// The link's byte range in the line.
    pub range: Range<usize>,
    pub label: String,
    /// The note's path, from the index's folder.
    pub target: String,
}

/// The links to Markdown files: `[Tabs](tabs.md)` anywhere, and `[[tabs]]` or `` `tabs.md` `` where
/// it comes first.
pub(super) fn links(line: &str) -> Vec<NoteLink> {
    if let Some(link) = plain_link(line) {
        return vec![link];
    }
    let mut links: Vec<NoteLink> = Vec::new();
    let mut in_label = false;
    for (event, range) in Parser::new_ext(line, Options::ENABLE_WIKILINKS).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                let target = target(link_type, &dest_url);
                // In `[Tabs](tabs.md) — see [[other]]`, the wiki link is part of the hint.
                in_label = is_note(&target) && (!is_wiki(link_type) || links.is_empty());
                if in_label {
                    links.push(NoteLink { range, label: String::new(), target });
                }
            }
            Event::End(TagEnd::Link) => in_label = false,
            Event::Text(words) | Event::Code(words) if in_label => {
                if let Some(link) = links.last_mut() {
                    link.label += &words;
                }
            }
            Event::Code(name)
                if links.is_empty() && is_note(&name) && range.start < CODE_OFFSET =>
            {
                links.push(NoteLink { range, label: name.to_string(), target: name.to_string() });
            }
            _ => {}
        }
    }
    links
}

/// A fast path for the form that we write, `[Tabs](tabs.md) — hint`, with no markup or escapes. A
/// large index is nearly all such lines, and they skip the Markdown parser.
fn plain_link(line: &str) -> Option<NoteLink> {
    let (label, rest) = line.strip_prefix('[')?.split_once("](")?;
    let (target, hint) = rest.split_once(')')?;
    let is_plain = is_note(target)
        && !label.contains(['[', ']', '\\', '*', '`'])
        && !target.contains(['%', '<', '('])
        && !hint.contains("](");

    is_plain.then(|| NoteLink {
        range: 0..line.len() - hint.len(),
        label: label.to_owned(),
        target: target.to_owned(),
    })
}

/// The file that a link leads to: `my note.md` for `my%20note.md#part`, and for `[[my note]]`.
fn target(link_type: LinkType, url: &str) -> String {
    let mut target = values::link_target(url.split('#').next().unwrap_or(""));
    if is_wiki(link_type) && !is_note(&target) {
        target += ".md";
    }
    target
}

fn is_wiki(link_type: LinkType) -> bool {
    matches!(link_type, LinkType::WikiLink { .. })
}

fn is_note(target: &str) -> bool {
    !target.contains("://") && target.to_ascii_lowercase().ends_with(".md")
}
