//! Told rules, each as one line: its title, which says all of it, and its short id.

use memkit_core::{Entry, text};

use super::entry::scope;
use super::escape::safe;

/// A longer title is no one-line rule, and is cut.
const TITLE_UNITS: usize = 500;

/// The lines so far, under a heading for each scope.
#[derive(Default)]
pub(super) struct RuleLines {
    lists: Vec<List>,
}

struct List {
    scope: Option<&'static str>,
    text: String,
}

impl RuleLines {
    /// What `rule` would add: its line, after a heading if it is the first of its scope.
    pub(super) fn addition(&self, rule: &Entry) -> String {
        if self.lists.iter().any(|list| list.scope == scope(rule)) {
            return line(rule);
        }
        let scope = scope(rule).map(|scope| format!(" ({scope})")).unwrap_or_default();
        format!("Rules{scope}; `memkit show ID` says why:\n{}", line(rule))
    }

    pub(super) fn add(&mut self, rule: &Entry) {
        let text = self.addition(rule);
        match self.lists.iter_mut().find(|list| list.scope == scope(rule)) {
            Some(list) => list.text += &text,
            None => self.lists.push(List { scope: scope(rule), text }),
        }
    }

    pub(super) fn finish(self) -> String {
        self.lists.into_iter().map(|list| list.text).collect()
    }
}

/// `- Run the linter before every push [k7x2mp]`.
fn line(rule: &Entry) -> String {
    let title = safe(&text::truncate(&text::one_line(&rule.title), TITLE_UNITS));
    let doubt = if rule.is_said_once() { " (said once)" } else { "" };
    format!("- {title}{doubt} [{}]\n", rule.short_id())
}
