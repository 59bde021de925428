//! What headings say about the items under them.

use memkit_core::text;

use crate::format::status_words::{DEFERRED, DONE, Match, OPEN, WITHDRAWN};

/// The neutral heading under which we add items, below headings of the user's own.
pub(crate) const MORE: &str = "More";

/// Headings are truncated to this length before they are examined.
const TITLE_UNITS: usize = 120;

/// What the headings above an item say about it.
#[derive(Default)]
pub(super) struct Above {
    /// The headings as one text, such as `Version 2 > Linux`.
    pub group: String,
    /// The innermost heading that says whether its items are done, and how surely.
    pub done: Option<(Match, String)>,
    /// The innermost heading that marks its items as withdrawn, and how surely: `Rejected` may
    /// instead list what was decided against.
    pub withdrawn: Option<(Match, String)>,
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
        let relevant = titles
            .iter()
            .rev()
            .take_while(|title| !says_open(title) && DEFERRED.match_label(title) != Match::Yes);
        let done = relevant
            .map(|title| (DONE.match_label(title), title.clone()))
            .find(|(found, _)| *found != Match::No);
        let withdrawn = titles.iter().rfind(|title| WITHDRAWN.match_label(title) == Match::Yes);
        let withdrawn = withdrawn.map(|title| {
            (if says_superseded(title) { Match::Yes } else { Match::Perhaps }, title.clone())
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

/// Whether `title` is like `Done` or `✅ Finished this week`, but not `Not done` or `Closed beta`.
pub fn says_done(title: &str) -> bool {
    DONE.match_label(title) == Match::Yes
}

/// Whether `title` is like `Superseded decisions`, but not `Deprecated APIs`.
pub(super) fn says_superseded(title: &str) -> bool {
    WITHDRAWN.match_label(title) == Match::Yes && title.to_lowercase().contains("super")
}

/// Whether any new item may go under `title`: `Open items`, `To do` or `Tasks`.
pub(super) fn says_open(title: &str) -> bool {
    let is_bare_noun = matches!(text::spaced_words(title).trim(), "tasks" | "items");
    (is_bare_noun || OPEN.match_label(title) == Match::Yes) && !says_done(title)
}
