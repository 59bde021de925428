//! Puts a new handoff into the old one, and leaves a person's own sections where they are.

use memkit_core::dates;

use super::parts::{HandoffSection, Role, is_stamp, labelled, sections};
use crate::syntax::lines::{self, Gap, Line};

/// `old` with its parts and its date stamp replaced by those of `new`.
///
/// Text with no sections is all one summary, so only its title and its comments stay.
pub fn rewritten(old: &str, new: &str) -> String {
    let new_lines = lines::scan(new);
    let new_sections = sections(&new_lines);
    let mut text = without_loose_parts(old, &new_sections);
    if text.trim().is_empty() {
        return new.to_owned();
    }

    for section in &new_sections {
        let heading = new[section.start..section.body.start].trim_start_matches('#').trim();
        text = with_part(&text, section.role, heading, &new[section.body.clone()]);
    }
    match new_lines.iter().find(|line| is_stamp(line)) {
        Some(stamp) => with_stamp(&text, stamp.text),
        None => text,
    }
}

/// `old` without the labelled lines above its sections that `new` replaces (`Next: call Sam`), and
/// without the sections that `new` doesn't fill and that are empty or were another session's.
fn without_loose_parts(old: &str, new: &[HandoffSection]) -> String {
    let lines = lines::scan(old);
    let mut sections = sections(&lines);
    let Some(first) = sections.first().map(|section| section.start) else {
        let body = lines.iter().filter(|line| line.is_body());
        return lines::remove(old, body.map(|line| line.start..line.end));
    };
    let is_new = |role: Role| new.iter().any(|section| section.role == Some(role));
    let top = &lines[..lines.partition_point(|line| line.start < first)];
    let loose = labelled(top).into_iter().filter(|&(role, _)| is_new(role)).map(|(_, span)| span);
    sections.retain(|section| {
        (section.body.is_empty() || section.role == Some(Role::Parallel))
            && section.role.is_some_and(|role| !is_new(role))
    });
    let is_last_unused = sections.last().is_some_and(|section| section.body.end == old.len());
    let unused = sections.into_iter().map(|section| section.start..section.body.end);
    let kept = lines::remove(old, loose.chain(unused));
    if is_last_unused { format!("{}\n", kept.trim_end()) } else { kept }
}

fn with_part(text: &str, role: Option<Role>, heading: &str, body: &str) -> String {
    let all = sections(&lines::scan(text));
    if let Some(existing) = all.iter().find(|section| section.role == role) {
        let emptied = lines::replace(text, existing.body.clone(), "");
        return lines::insert(&emptied, existing.body.start, body, Gap::None);
    }

    let next = match role {
        Some(Role::State) => all.first(),
        Some(Role::Summary) => all.iter().find(|section| section.role == Some(Role::Next)),
        _ => None,
    };
    let level = all.iter().map(|section| section.level).min().unwrap_or(2);
    let section = format!("{} {heading}\n{body}", "#".repeat(level));
    lines::insert(text, next.map_or(text.len(), |next| next.start), &section, Gap::Blank)
}

fn with_stamp(text: &str, stamp: &str) -> String {
    let lines = lines::scan(text);
    let first = sections(&lines).first().map_or(text.len(), |section| section.start);
    // A stamp such as `Updated 2 March by Sam, who is away` has the user's words, and is kept.
    let is_bare = |line: &Line| {
        let end = dates::find(line.text).map_or(0, |found| found.range.end);
        !line.text[end..].contains(char::is_alphabetic)
    };
    match lines.iter().take_while(|line| line.start < first).find(|line| is_stamp(line)) {
        Some(old) if is_bare(old) => {
            lines::replace(text, old.start..old.end, &format!("{stamp}\n"))
        }
        Some(old) => lines::insert(text, old.start, stamp, Gap::None),
        None => lines::insert(text, first, stamp, Gap::Blank),
    }
}
