//! What a close carries over from the handoff that it replaces: the State with its date, and what
//! other sessions left at the same time.

use std::ops::Range;

use chrono::NaiveDate;
use memkit_core::text;

use super::parts::{Role, has_state, labelled, sections, words_of};
use crate::syntax::bullet::bullet;
use crate::syntax::lines::{self, Gap};

/// The heading or the label of the part with [`Role::Parallel`].
pub const PARALLEL: &str = "Closed at the same time";
const AS_OF: &str = " (as of ";

/// The summary and the next action of `handoff` as one line.
pub fn in_one_line(handoff: &str) -> String {
    let part = |role| text::one_line(words_of(handoff, role).unwrap_or(""));
    format!("{} Next: {}", part(Role::Summary), part(Role::Next))
}

/// The lines of the other sessions that `handoff` carries.
pub fn parallel_lines(handoff: &str) -> Vec<String> {
    let lines = words_of(handoff, Role::Parallel).unwrap_or("").lines().map(str::trim);
    let lines = lines.filter(|line| !line.is_empty());
    lines.map(|line| bullet(line).unwrap_or(line).to_owned()).collect()
}

/// `text` with `(as of DAY)` after the name of its State, unless that has a date already.
pub fn with_state_dated(text: &str, day: NaiveDate) -> String {
    match state_date(text) {
        Some(span) if span.is_empty() => lines::replace(text, span, &format!("{AS_OF}{day})")),
        _ => text.to_owned(),
    }
}

/// Reverses [`with_state_dated`].
pub fn with_state_undated(text: &str) -> String {
    lines::replace(text, state_date(text).unwrap_or_default(), "")
}

/// `new` with the State of `other` above its sections, unless it has one of its own.
pub fn with_only_state_of(new: &str, other: &str) -> String {
    let all = sections(&lines::scan(other));
    let state = all.iter().find(|section| section.role == Some(Role::State));
    let first = sections(&lines::scan(new)).first().map_or(new.len(), |section| section.start);
    match state {
        Some(state) if !has_state(new) => {
            let section = other[state.start..state.body.end].trim_start_matches(['#', ' ']);
            lines::insert(new, first, &format!("## {section}"), Gap::Blank)
        }
        _ => new.to_owned(),
    }
}

/// The bytes of the date in the State's heading or label. If it has none, where that would go.
fn state_date(text: &str) -> Option<Range<usize>> {
    let lines = lines::scan(text);
    let section = sections(&lines).into_iter().find(|section| section.role == Some(Role::State));
    let (start, name) = match section {
        Some(section) => (section.start, text[section.start..].lines().next()?),
        None => {
            let (_, span) = labelled(&lines).into_iter().find(|(role, _)| *role == Role::State)?;
            (span.start, text[span].split(':').next()?)
        }
    };
    let name = name.trim_end_matches([' ', '#', '*', ':']);
    let is_date = |rest: &str| rest.trim_end_matches(')').parse::<NaiveDate>().is_ok();
    let dated = name.rsplit_once(AS_OF).filter(|(_, rest)| is_date(rest));
    Some(start + dated.map_or(name, |(bare, _)| bare).len()..start + name.len())
}
