//! What headings say about the items under them.

use memkit_core::text;

use crate::format::status_words::{DONE, OPEN, PUT_OFF, Says, WITHDRAWN};

/// The heading for items that we add below headings of the user's own. It says nothing.
pub(crate) const MORE: &str = "More";

/// No more of a heading is looked at.
const TITLE_UNITS: usize = 120;

/// What an item stands under.
#[derive(Default)]
pub(super) struct Above {
    /// The headings as one text, such as `Version 2 > Linux`.
    pub group: String,
    /// The innermost heading that says whether its items are done, and how surely.
    pub done: Option<(Says, String)>,
    /// The innermost heading that marks its items as withdrawn, and how surely: `Rejected` may
    /// instead list what was decided against.
    pub withdrawn: Option<(Says, String)>,
    /// Whether the nearest heading is like `Still provisional`.
    pub is_provisional: bool,
    /// Whether the nearest heading is like `Major decisions`.
    pub is_major: bool,
}

impl Above {
    /// `titles` come with the outermost first.
    pub(super) fn new(titles: &[&str], nearest: &str) -> Self {
        let titles: Vec<String> = titles
            .iter()
            .map(|title| text::truncate(&text::strip_ansi(title), TITLE_UNITS))
            .collect();
        let telling = titles
            .iter()
            .rev()
            .take_while(|title| !says_open(title) && PUT_OFF.said_by(title) != Says::Yes);
        let done = telling
            .map(|title| (DONE.said_by(title), title.clone()))
            .find(|(says, _)| *says != Says::No);
        let withdrawn = titles.iter().rfind(|title| WITHDRAWN.said_by(title) == Says::Yes);
        let withdrawn = withdrawn.map(|title| {
            (if says_superseded(title) { Says::Yes } else { Says::Perhaps }, title.clone())
        });
        let nearest = text::spaced_words(&text::truncate(nearest, TITLE_UNITS));
        Self {
            group: titles.join(" > "),
            done,
            withdrawn,
            is_provisional: nearest.contains(" provisional "),
            is_major: nearest.contains(" major "),
        }
    }
}

/// `Done` or `✅ Finished this week`, but neither `Not done` nor `Closed beta`.
pub fn says_done(title: &str) -> bool {
    DONE.said_by(title) == Says::Yes
}

/// `Superseded decisions`, but not `Deprecated APIs`.
pub(super) fn says_superseded(title: &str) -> bool {
    WITHDRAWN.said_by(title) == Says::Yes && title.to_lowercase().contains("super")
}

/// `Open items`, `To do` or `Tasks`: any new item may go under it.
pub(super) fn says_open(title: &str) -> bool {
    let is_bare_noun = matches!(text::spaced_words(title).trim(), "tasks" | "items");
    (is_bare_noun || OPEN.said_by(title) == Says::Yes) && !says_done(title)
}
