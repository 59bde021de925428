//! The learned notes that wait for the user's yes, as `doctor` and the review page tell of them.

use memkit_core::{Entry, Selector, SelectorTarget, Status, reason, text};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_store::client;
use serde::Serialize;

use super::learned_note::{Effect, LearnedNote};
use crate::kit::Kit;

/// `doctor --json` prints this.
#[derive(Clone, Debug, Serialize)]
pub struct WaitingNote {
    pub file: String,
    pub title: String,
    /// What it says beside its title and its quotes.
    pub text: String,
    /// The user's own words, each with its day and its place.
    pub quotes: Vec<String>,
    /// What a yes would do to an older rule, as a sentence.
    pub effect: Option<String>,
    /// The id of that rule, if a person wrote it.
    pub contradicts: Option<String>,
    /// The commands that say yes, and no.
    pub accept: String,
    pub forget: String,
}

/// Those among the entries of `catalog`.
pub(crate) fn waiting_notes(kit: &Kit, catalog: &Catalog) -> Vec<WaitingNote> {
    let is_waiting = |note: &&Entry| note.status == Status::NeedsYes && note.is_learned();
    let waiting = Vec::from_iter(catalog.entries.iter().filter(is_waiting));
    if waiting.is_empty() {
        return Vec::new();
    }
    // The older rule may be in any source.
    let sources = kit.project.sources(kit.env, &client::searched_memory(kit.env, kit.project));
    let others = Vec::from_iter(sources.into_iter().filter(|source| !source.id.is_pack()));
    let all = Catalog::read_also(kit.project.pack_or_default(), &others, Wanted::CurrentFacts);
    waiting.into_iter().map(|note| WaitingNote::of(kit, &all, note)).collect()
}

impl WaitingNote {
    fn of(kit: &Kit, all: &Catalog, note: &Entry) -> Self {
        let (program, id) = (kit.project.level().program(), note.short_id());
        let (claim, why) = reason::split(&note.body).unwrap_or((&note.body, ""));
        let quotes = why.lines().filter_map(|line| line.strip_prefix("- "));
        let mut waiting = Self {
            file: note.id.path.clone(),
            title: note.title.clone(),
            text: text::one_line(claim),
            quotes: quotes.map(str::to_owned).collect(),
            effect: None,
            contradicts: None,
            accept: format!("{program} edit {id} --accept"),
            forget: format!("{program} forget {id}"),
        };

        let file = kit.project.site().text_or_empty(&kit.project.root.join(&note.id.path));
        let Some(effect) = Effect::read(&file) else { return waiting };
        let target = SelectorTarget { noun: "rule", kind: None };
        let Ok(rule) = all.select(&Selector::new(effect.target()), target, |_| true) else {
            return waiting;
        };
        let title = text::one_line(&rule.title);
        waiting.effect = Some(match (LearnedNote::open(kit, all, rule), effect) {
            (Some(_), Effect::Replaces(_)) => format!("It would replace \"{title}\"."),
            (Some(_), Effect::Retires(_)) => format!("It would retire \"{title}\"."),
            (None, _) => {
                waiting.contradicts = Some(rule.id.to_string());
                format!(
                    "You now say otherwise than {} (\"{title}\"), which holds until a yes \
                    archives it.",
                    rule.id
                )
            }
        });
        waiting
    }

    /// What the user needs to know to decide, a line for each thing.
    pub fn details(&self) -> Vec<String> {
        let text = Some(self.text.clone()).filter(|text| !text.is_empty());
        let quotes = self.quotes.iter().map(|quote| format!("You said: {quote}"));
        text.into_iter().chain(quotes).chain(self.effect.clone()).collect()
    }
}
