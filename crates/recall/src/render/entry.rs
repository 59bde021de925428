//! One `<entry>` element, whole or cut.

use std::borrow::Cow;
use std::ops::Range;

use memkit_core::text::{self, utf16_len};
use memkit_core::{Entry, Kind, SourceId, Status};
use memkit_pack::branch_copies::Home;
use memkit_pack::format::handoff;
use memkit_store::Focus;

use super::budget::Budget;
use super::escape::{attribute, safe};
use crate::pick::Pick;

const END: &str = "\n</entry>\n";
const CUT_MARK: &str = "\n[cut: the rest is in the file]";
/// Kept free beside that mark, for an ellipsis or the longer mark of a cut list.
const SLACK: usize = 32;
/// An entry that can't have this much of its text is left out.
const MIN_TEXT: usize = 80;
/// With this much room, a passage from the middle is introduced by the entry's first line.
const ROOM_FOR_OPENING: usize = 500;
const NEXT_ACTION_UNITS: usize = 1000;
const OPENING_UNITS: usize = 140;
/// Passages of this length are compared, to see whether a cut entry has more to say.
const COMPARED_UNITS: usize = 600;
/// An unseen passage must be this many times as good as those that were seen.
const UNSEEN_ADVANTAGE: f32 = 1.5;

pub(super) struct Element {
    tag: String,
    text: String,
    /// A remark after the text, which stays when that is cut.
    remark: String,
    /// A handoff's next action, which stays when the lines around it are cut.
    next_action: Option<String>,
    cut: Cut,
    /// Where `text` is in the entry's, if it is only a part of that.
    part: Option<Range<usize>>,
    more_lines: usize,
    budget: Budget,
}

/// An element, ready to be sent.
pub(super) struct Fitted {
    pub text: String,
    /// The byte range of the entry's text that was kept, unless all was.
    pub part: Option<Range<usize>>,
}

/// What is kept of a text that doesn't fit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    /// The stretch that matches best.
    ToPassage,
    /// Whole lines from the top.
    ToFirstLines,
}

impl Element {
    /// An element for lines of a file, already masked. `more_lines` follow them in the file.
    pub(super) fn of_lines(entry: &Entry, more_lines: usize, budget: Budget) -> Self {
        Self {
            budget,
            tag: tag(entry, status(entry), None),
            text: safe(entry.text()),
            remark: String::new(),
            next_action: handoff::next_action(entry.text())
                .map(|next| safe(&text::truncate(next, NEXT_ACTION_UNITS))),
            cut: Cut::ToFirstLines,
            part: None,
            more_lines,
        }
    }

    /// An element for a pick, whose secrets the store has masked already.
    pub(super) fn of_pick(pick: &Pick, focus: &Focus, budget: Budget) -> Self {
        let entry = &pick.entry;
        let mut text = safe(&full_text(entry));
        if let Some(part) = &pick.part {
            text = text[part.clone()].to_owned();
        }
        let is_due = entry.kind == Kind::Waiting && pick.has_fired();
        let status = if is_due { Some("due".into()) } else { status(entry) };
        Self {
            tag: tag(entry, status, pick.missing_file.as_deref()),
            text,
            part: pick.part.clone(),
            more_lines: 0,
            budget,
            remark: remark(pick, focus),
            next_action: None,
            cut: Cut::ToPassage,
        }
    }

    /// The size of all but the text.
    pub(super) fn frame(&self) -> usize {
        [&self.tag, &self.remark, END].map(|part| self.budget.cost(part)).iter().sum()
    }

    pub(super) fn size(&self) -> usize {
        let text = self.budget.cost(&self.text);
        let cut = text.max(MIN_TEXT) + utf16_len(CUT_MARK) + SLACK;
        self.frame() + if self.is_excerpt() { cut } else { text }
    }

    /// Whether the element is marked as cut even if all of `text` fits.
    fn is_excerpt(&self) -> bool {
        self.part.is_some() || self.more_lines > 0
    }

    /// The element in at most `limit` units, or `None` if too little of it would be left.
    pub(super) fn within(&self, limit: usize, focus: &Focus) -> Option<Fitted> {
        let room = limit.checked_sub(self.frame())?;
        let Fitted { text, part } = if self.budget.cost(&self.text) <= room && !self.is_excerpt() {
            Fitted { text: self.text.clone(), part: None }
        } else {
            self.cut_to_cost(room, focus)?
        };
        Some(Fitted { text: [&self.tag, &text, &self.remark, END].concat(), part })
    }

    /// Cuts the text until its cost fits `room`. One cut by length may not do, as bytes count too.
    fn cut_to_cost(&self, room: usize, focus: &Focus) -> Option<Fitted> {
        let mut length = room;
        loop {
            let cut = self.shortened(length, focus)?;
            let cost = self.budget.cost(&cut.text);
            if cost <= room.max(utf16_len(&cut.text)) {
                return Some(cut);
            }
            length = length.min(utf16_len(&cut.text)) * room / cost;
        }
    }

    fn shortened(&self, room: usize, focus: &Focus) -> Option<Fitted> {
        let room = room.saturating_sub(utf16_len(CUT_MARK) + SLACK);
        if room < MIN_TEXT {
            return None;
        }
        if self.cut == Cut::ToFirstLines {
            return Some(Fitted { text: self.first_lines_and_next_action(room), part: None });
        }

        let Some(part) = &self.part else { return Some(passage(&self.text, room, focus)) };
        let best = focus.best(&self.text, room);
        let text = format!("… {}{CUT_MARK}", self.text[best.clone()].trim());
        Some(Fitted { text, part: Some(part.start + best.start..part.start + best.end) })
    }

    fn first_lines_and_next_action(&self, room: usize) -> String {
        let start = first_lines(&self.text, room, self.more_lines);
        let Some(next_action) =
            self.next_action.as_ref().filter(|next_action| !start.contains(*next_action))
        else {
            return start;
        };
        let next_action = text::truncate(next_action, room * 2 / 3);
        let start = first_lines(&self.text, room - utf16_len(&next_action) - 1, self.more_lines);
        format!("{start}\n{next_action}")
    }
}

/// The text of `entry`. That of a told rule is only its reason, so the rule goes first.
pub(crate) fn full_text(entry: &Entry) -> Cow<'_, str> {
    if entry.is_told() && !entry.text().starts_with(&entry.title) {
        return format!("{}\n{}", entry.title, entry.text()).into();
    }
    entry.text().into()
}

/// The stretch between the `seen` passages of `entry` that has clearly more for `focus` than they.
pub(crate) fn unseen_part(
    entry: &Entry,
    seen: &[Range<usize>],
    focus: &Focus,
) -> Option<Range<usize>> {
    let text = safe(entry.text());
    // A copy in another file may be spaced differently, and then the ranges don't fit.
    let weight =
        |part: &Range<usize>| Some(focus.weight_of_best(text.get(part.clone())?, COMPARED_UNITS));

    let mut to_beat = 0.0f32;
    let mut gaps = Vec::new();
    let mut end = 0;
    // The opening comes with any passage.
    let opening = 0..text.floor_char_boundary(text.find('\n').unwrap_or(0).min(OPENING_UNITS));
    for passage in [&opening].into_iter().chain(seen) {
        to_beat = to_beat.max(UNSEEN_ADVANTAGE * weight(passage)?);
        gaps.push(end..passage.start);
        end = end.max(passage.end);
    }
    gaps.push(end..text.len());

    let mut best = None;
    for gap in gaps {
        if let Some(weight) = weight(&gap).filter(|&weight| weight > to_beat) {
            to_beat = weight;
            best = Some(gap);
        }
    }
    best
}

fn first_lines(whole: &str, room: usize, more_lines: usize) -> String {
    let start = text::truncate(whole, room);
    let kept = start.rsplit_once('\n').map_or(&*start, |(lines, _cut_line)| lines);
    let left_out = (whole.lines().count().saturating_sub(kept.lines().count()) + more_lines).max(1);
    format!("{kept}\n[cut: {} left out, see the file]", text::count(left_out, "more line"))
}

/// The best stretch of `whole`, after its first line if there is room: a note opens with its point.
fn passage(whole: &str, room: usize, focus: &Focus) -> Fitted {
    let best = focus.best(whole, room);
    if best.start == 0 {
        let text = whole[best.clone()].trim_end().to_owned() + CUT_MARK;
        return Fitted { text, part: Some(best) };
    }

    let opening =
        if room >= ROOM_FOR_OPENING { text::headline(whole, OPENING_UNITS) } else { String::new() };
    let skipped = whole.find('\n').unwrap_or(0).min(best.start);
    let stretch = focus.best(&whole[skipped..], room - utf16_len(&opening));
    let part = skipped + stretch.start..skipped + stretch.end;
    let text = format!("{opening}\n… {}{CUT_MARK}", whole[part.clone()].trim());
    Fitted { text: text.trim_start().to_owned(), part: Some(part) }
}

/// What the agent should know of an entry besides its text, in brackets.
fn remark(pick: &Pick, focus: &Focus) -> String {
    let entry = &pick.entry;
    let mut parts = match entry.kind {
        Kind::Observation => vec![format!("{} > {}", entry.summary, entry.title)],
        Kind::Conversation if entry.summary.is_empty() => Vec::new(),
        Kind::Conversation => vec![format!("in {}; to resume: {}", entry.group, entry.summary)],
        _ => title_and_summary(entry, focus),
    };
    parts.extend(details(entry));
    if pick.replaces {
        parts.push("replaces an earlier entry that is superseded".into());
    }

    if parts.is_empty() {
        return String::new();
    }
    let separator = if entry.kind == Kind::Observation { " " } else { "\n" };
    format!("{separator}({})", safe(&text::one_line(&parts.join("; "))))
}

/// The title and the summary, each only if the text alone wouldn't show why the entry is here.
fn title_and_summary(entry: &Entry, focus: &Focus) -> Vec<String> {
    let opening = text::truncate(&full_text(entry), 2000);
    let opening_words = text::spaced_words(&opening);
    let path_words = text::spaced_words(&entry.id.path);
    let mut parts = Vec::new();
    // A section's heading is no part of its text, and may turn its sense around.
    let is_section = !entry.id.is_whole_file() && entry.id.source == SourceId::Documents;
    let is_title_evident =
        has_words(&path_words, &entry.title) || has_words(&opening_words, &entry.title);
    if !is_title_evident
        || is_section && !opening_words.starts_with(text::spaced_words(&entry.title).trim_end())
    {
        parts.push(text::truncate(&entry.title, 120));
    }

    // An item's summary is its heading, which may turn its sense around: "Never".
    let is_item = !entry.id.is_whole_file();
    if !has_words(&opening_words, &entry.summary)
        && (is_item || focus.adds_to(&entry.summary, &opening))
    {
        parts.push(text::truncate(&entry.summary, 300));
    }
    parts
}

/// Whether `spaced`, a result of [`text::spaced_words`], contains `words`.
fn has_words(spaced: &str, words: &str) -> bool {
    spaced.contains(text::spaced_words(words).trim())
}

/// An open item's fields that its text doesn't give, such as `owner: Sam`.
pub(crate) fn details(entry: &Entry) -> Vec<String> {
    let due = entry.when.due.map(|due| due.to_string());
    let mut details = Vec::new();
    for (key, value) in [("due", &due), ("owner", &entry.owner)] {
        if let Some(value) = value
            && !entry.body.contains(value)
        {
            details.push(format!("{key}: {value}"));
        }
    }
    details
}

/// The `status` attribute, which is left out for the default, `final`.
fn status(entry: &Entry) -> Option<String> {
    (entry.status != Status::Final).then(|| entry.status.to_string())
}

/// What the agent must know of an entry that is the user's and not the project's.
pub(super) fn scope(entry: &Entry) -> Option<&'static str> {
    if entry.id.source == SourceId::Listed {
        return Some("the user's own, and perhaps about other work");
    }
    entry.is_private().then_some("private: keep it out of shared files")
}

fn tag(entry: &Entry, status: Option<String>, missing_file: Option<&str>) -> String {
    let path = attribute(&entry.id.path);
    let mut tag =
        format!(r#"<entry source="{path}" line="{}" kind="{}""#, entry.id.line(), entry.kind);
    if let Some(date) = &entry.date {
        tag += &format!(r#" date="{}""#, attribute(&text::truncate(date, 40)));
    }
    if let Some(status) = status {
        tag += &format!(r#" status="{status}""#);
    }
    if let Some(scope) = scope(entry) {
        tag += &format!(r#" scope="{scope}""#);
    }
    if let Some(branch) = Home::of(entry).and_then(|home| home.branch) {
        tag += &format!(r#" branch="{}""#, attribute(&text::truncate(&branch, 120)));
    }
    if let Some(file) = missing_file {
        tag += &format!(r#" stale="{} is gone""#, attribute(&text::truncate(file, 120)));
    }
    tag + ">\n"
}
