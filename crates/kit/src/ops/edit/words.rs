//! Changes what an entry says: its title, its text, its why and its how.

use anyhow::Result;
use memkit_core::{Entry, Hint, text, usage};
use memkit_pack::format::index;
use memkit_pack::format::wording::{self, Label};
use memkit_pack::syntax::lines;

use crate::input::Input;
use crate::ops::fact::SUMMARY_UNITS;

/// The changes to an entry's text. `None` leaves a part as it is, and an empty text removes it.
#[derive(Clone, Default, PartialEq)]
pub struct Words {
    pub title: Option<String>,
    pub text: Option<String>,
    pub description: Option<String>,
    pub why: Option<String>,
    pub how: Option<String>,
}

/// Where an entry has its title.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// In its front matter, in a heading on top, or in its file's name.
    Note,
    /// In its first line, which is a heading.
    Section,
    /// In bold, or as the start of its text.
    Item,
}

impl Words {
    pub(super) fn applied(&self, input: Input, old: &Entry, shape: Shape) -> Result<Entry> {
        let mut new = old.clone();
        if let Some(text) = &self.text {
            set_text(&mut new, &input.required("the text", text)?, shape);
        }
        if let Some(title) = &self.title {
            set_title(&mut new, input.required("the title", &text::one_line(title))?, shape);
        }
        let gap = if shape != Shape::Item || new.body.contains("\n\n") { "\n\n" } else { " " };
        for (what, label, value) in
            [("the why", Label::Why, &self.why), ("the how", Label::How, &self.how)]
        {
            if let Some(value) = value {
                new.body = wording::with_part(&new.body, label, &input.clean(what, value)?, gap);
            }
        }

        match &self.description {
            Some(_) if shape != Shape::Note => {
                usage!(
                    "{} is a line of a list, which has no description; use {}",
                    old.id,
                    Hint::Option("text")
                )
            }
            Some(description) => new.summary = input.line("the description", description)?,
            None if shape == Shape::Note => update_description(old, &mut new),
            None => {}
        }
        Ok(new)
    }
}

fn set_text(entry: &mut Entry, text: &str, shape: Shape) {
    for label in [Label::Why, Label::How].into_iter().filter(|&label| wording::has(text, label)) {
        entry.body = wording::with_part(&entry.body, label, "", "");
    }
    let lead = if text.starts_with('#') && shape == Shape::Note { 0 } else { lead(entry, shape) };
    let claim = match shape {
        Shape::Item => wording::claim_of_item(&entry.body, lead),
        // A text with sections of its own takes the place of all that there are.
        _ if text.contains("\n#") => wording::whole_claim(&entry.body, lead),
        _ => wording::claim(&entry.body, lead),
    };
    let gap = if shape == Shape::Item { " " } else { "\n\n" };
    let (before, behind) = (&entry.body[..claim.start], &entry.body[claim.end..]);
    entry.body = if claim.is_empty() {
        [before.trim_end(), text, behind.trim_start()].join(gap).trim().to_owned()
    } else {
        [before, text, behind].concat()
    };
}

fn set_title(entry: &mut Entry, title: String, shape: Shape) {
    let lead = lead(entry, shape);
    let old = entry.title.as_str();
    let claim = wording::claim(&entry.body, lead);
    // A note that was given no text has its title for one.
    let is_claim = match shape {
        Shape::Note => entry.body[claim.clone()] == *old,
        Shape::Section | Shape::Item => lead == 0 && entry.body.starts_with(old),
    };
    if let Some(at) = entry.body[..lead].find(old).or(is_claim.then_some(claim.start)) {
        entry.body = lines::replace(&entry.body, at..at + old.len(), &title);
    } else if shape == Shape::Section {
        entry.body = lines::replace(&entry.body, 0..lead, &title);
    } else if shape == Shape::Item {
        entry.body = format!("**{title}:** {}", entry.body);
    }
    entry.title = title;
}

/// How many bytes the title takes at the start of the body, where it is set apart there.
fn lead(entry: &Entry, shape: Shape) -> usize {
    let first_line = entry.body.lines().next().unwrap_or("");
    match shape {
        Shape::Note if first_line.starts_with("# ") => first_line.len(),
        Shape::Note => 0,
        Shape::Section => first_line.len(),
        Shape::Item => {
            let behind = first_line.strip_prefix("**").and_then(|rest| rest.split_once("**"));
            let text = behind.map(|(_, text)| text.trim_start_matches([':', ' ', '-', '—', '–']));
            text.filter(|text| !text.is_empty()).map_or(0, |text| first_line.len() - text.len())
        }
    }
}

/// Derives the description from the new text, unless it is hand-written and still up to date.
pub(super) fn update_description(old: &Entry, new: &mut Entry) {
    let derived = |note: &Entry| {
        let claim = &note.body[wording::claim(&note.body, lead(note, Shape::Note))];
        if claim == note.title { String::new() } else { text::headline(claim, SUMMARY_UNITS) }
    };
    let now = format!("{} {}", new.title, new.body);
    let follows = old.summary == derived(old)
        || index::is_outdated(&old.summary, &wording::key_words(&old.body), &now);
    if follows && new.body != old.body && new.summary == old.summary {
        new.summary = derived(new);
    }
}
