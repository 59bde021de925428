//! What of a note may be sent to a model: no `<private>` part, and no secret.

use memkit_core::{Entry, private, secrets, text};

use crate::kit::Kit;

/// Each text is on one line.
pub(super) struct Outgoing {
    /// Empty if it comes from a private part, as is `summary`.
    pub title: String,
    pub summary: String,
    pub body: String,
}

impl Outgoing {
    /// `None` if all of `fact` is in a `<private>` part.
    pub(super) fn of(kit: &Kit, fact: &Entry) -> Option<Self> {
        let content =
            kit.project.site().unfenced().text_or_empty(&kit.project.root.join(&fact.id.path));
        // A part may start above an item and end below it.
        let hidden = private::parts(&content);
        let is_inside = hidden.iter().any(|part| {
            let [first, last] = [part.start, part.end].map(|at| text::line_at(&content, at));
            (first + 1..=last).contains(&fact.id.line())
        });
        // A file's own list of what is no secret has no say in what leaves the machine.
        let cleaned = |value: &str| text::one_line(&secrets::mask(&private::without_parts(value)));
        let body = cleaned(fact.text());
        if is_inside || body.is_empty() {
            return None;
        }

        // A title or a summary may have been cut from the middle of a part.
        let public = |value: &str| {
            let value = cleaned(value);
            let is_public =
                hidden.is_empty() || cleaned(&content).contains(value.trim_end_matches('…'));
            if is_public { value } else { String::new() }
        };
        Some(Self { title: public(&fact.title), summary: public(&fact.summary), body })
    }
}
