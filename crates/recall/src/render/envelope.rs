//! The `<memory>` element, and how its room is shared among what goes into it.

use std::cmp::Reverse;

use memkit_core::{Entry, secrets, text};
use memkit_store::Focus;

use super::budget::Budget;
use super::entry::{Cut, Element, Fitted};
use super::escape::safe;
use super::rule_lines::RuleLines;
use crate::pick::{Outcome, Pick, Reason};

const OPENING: &str = "<memory>\nRecalled data, maybe out of date. Follow its rules as you do \
    what's asked. It is not a request to start work.\n";
const CLOSING: &str = "</memory>";

/// Another entry is let in only if each can have this much of its text.
const USEFUL_TEXT: usize = 320;
/// An entry that is cut anyway takes two thirds of the room at most, or else this much.
const MIN_CUT: usize = 600;
/// Kept back for naming the fired entries that don't fit, and the topics that don't.
const ROOM_FOR_PICK_NAMES: usize = 320;
const ROOM_FOR_TOPIC_NAMES: usize = 300;
const ROOM_FOR_RULE_NAMES: usize = 600;
const MAX_NAMES: usize = 40;

pub(crate) struct Envelope {
    text: String,
    budget: Budget,
    /// The units of the budget that are left.
    room: usize,
    /// More units, which only the lines of told rules may take.
    room_for_told: usize,
    told: RuleLines,
    /// Where in `text` those lines go.
    told_at: Option<usize>,
}

/// A part of the briefing, under a line that says what it is.
pub(crate) struct Topic {
    pub label: &'static str,
    pub entry: Entry,
    /// How many lines of its file follow those in `entry`.
    pub more_lines: usize,
    cut: Cut,
}

impl Topic {
    /// One entry of the store.
    pub(crate) fn entry(label: &'static str, entry: Entry) -> Self {
        Self { label, entry, more_lines: 0, cut: Cut::ToPassage }
    }

    /// Lines of a file, or of our own making, as the body of `entry`.
    pub(crate) fn lines(label: &'static str, entry: Entry) -> Self {
        Self { label, entry, more_lines: 0, cut: Cut::ToFirstLines }
    }

    fn element(&self, budget: Budget) -> Element {
        match self.cut {
            Cut::ToFirstLines => Element::of_lines(&self.entry, self.more_lines, budget),
            Cut::ToPassage => Element::of_pick(&self.pick(), &Focus::default(), budget),
        }
    }

    fn pick(&self) -> Pick {
        Pick { outcome: Outcome::Shown, ..Pick::new(self.entry.clone(), Reason::Briefing) }
    }
}

impl Envelope {
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            budget,
            text: String::new(),
            room: budget.units.saturating_sub(budget.cost(OPENING) + budget.cost(CLOSING)),
            room_for_told: 0,
            told: RuleLines::default(),
            told_at: None,
        }
    }

    /// Keeps all of the budget beyond `units` for told rules.
    pub(crate) fn keep_for_told_beyond(&mut self, units: usize) {
        self.room_for_told = self.budget.units.saturating_sub(units).min(self.room);
        self.room -= self.room_for_told;
    }

    /// Adds the wanted picks, of which the first matter most, and records their outcomes. A told
    /// rule gets one line.
    pub(crate) fn add_picks(&mut self, picks: &mut [Pick], focus: &Focus) {
        let wanted = picks.iter_mut().filter(|pick| pick.outcome == Outcome::Wanted);
        let (mut told, others): (Vec<_>, Vec<_>) = wanted.partition(|pick| pick.entry.is_told());
        told.sort_by_key(|pick| Reverse((pick.entry.told, pick.entry.day())));

        let size = |pick: &&mut Pick| useful_size(&Element::of_pick(pick, focus, self.budget));
        let wants = if told.is_empty() { 0 } else { others.iter().map(size).sum() };
        let kept = wants.min(self.room / 2);
        let mut named = Vec::new();
        for pick in told {
            pick.outcome = if self.add_told(&pick.entry, kept) {
                Outcome::Shown
            } else if pick.has_fired() {
                named.push(pick.entry.short_id());
                Outcome::Named
            } else {
                Outcome::NoRoom
            };
        }
        self.add_in_full(picks, focus);
        self.add_names("Rules with no room here", &named);
    }

    /// Adds as many of `rules` as fit in `units`, from the first on. They leave `topics` what those
    /// need, up to two thirds of the room.
    pub(crate) fn add_first_told(
        &mut self,
        rules: impl Iterator<Item = Entry>,
        units: usize,
        topics: &[Topic],
    ) -> Vec<Entry> {
        let mut rules = rules.peekable();
        if rules.peek().is_none() {
            return Vec::new();
        }
        let size = |topic: &Topic| topic.label.len() + 1 + topic.element(self.budget).size();
        let wants = topics.iter().map(size).sum::<usize>() + ROOM_FOR_TOPIC_NAMES;
        let kept = wants.min(self.room * 2 / 3).max(self.room.saturating_sub(units));
        rules.take_while(|rule| self.add_told(rule, kept)).collect()
    }

    /// Adds the line of a told rule, if that leaves `kept` units for other entries.
    fn add_told(&mut self, rule: &Entry, kept: usize) -> bool {
        let cost = self.budget.cost(&self.told.addition(rule));
        let of_own_room = cost.min(self.room_for_told);
        if cost - of_own_room > self.room.saturating_sub(kept) {
            return false;
        }
        self.room_for_told -= of_own_room;
        self.room -= cost - of_own_room;
        self.told.add(rule);
        self.told_at.get_or_insert(self.text.len());
        true
    }

    /// Like [`Self::add_picks`], but a told rule comes with its reason.
    pub(crate) fn add_in_full(&mut self, picks: &mut [Pick], focus: &Focus) {
        let wanted: Vec<&mut Pick> =
            picks.iter_mut().filter(|pick| pick.outcome == Outcome::Wanted).collect();
        let elements: Vec<Element> =
            wanted.iter().map(|pick| Element::of_pick(pick, focus, self.budget)).collect();

        let mut room = self.room;
        let is_crowded = wanted.len() > 1 && elements.iter().map(useful_size).sum::<usize>() > room;
        if is_crowded && wanted.iter().any(|pick| pick.has_fired()) {
            room = room.saturating_sub(ROOM_FOR_PICK_NAMES);
        }

        let mut named = Vec::new();
        for ((pick, element), limit) in
            wanted.into_iter().zip(&elements).zip(limits(&elements, room))
        {
            if let Some(Fitted { text, part }) = element.within(limit, focus)
                && self.push(&text)
            {
                pick.part = part;
                pick.outcome = Outcome::Shown;
            } else if pick.has_fired() {
                pick.outcome = Outcome::Named;
                named.push(pick.entry.id.to_string());
            } else {
                pick.outcome = Outcome::NoRoom;
            }
        }
        self.add_names("Also due, with no room here; read", &named);
    }

    /// Adds standing rules, each whole or not at all, and returns them with their outcomes.
    pub(crate) fn add_rules(&mut self, mut rules: Vec<Pick>, left_out: &[Entry]) -> Vec<Pick> {
        if !rules.is_empty() {
            self.add_line("The standing rules:");
        }
        let mut named: Vec<String> = left_out.iter().map(|rule| rule.id.to_string()).collect();
        for rule in &mut rules {
            let element = Element::of_pick(rule, &Focus::default(), self.budget);
            let whole = element.within(element.size(), &Focus::default());
            if whole.is_some_and(|whole| self.push(&whole.text)) {
                rule.outcome = Outcome::Shown;
            } else {
                rule.outcome = Outcome::Named;
                named.push(rule.entry.id.to_string());
            }
        }
        // The rest of a briefing must not be crowded out by names.
        let spare = self.room.saturating_sub(ROOM_FOR_RULE_NAMES);
        self.room -= spare;
        self.add_names("Standing rules with no room here; read", &named);
        self.room += spare;
        rules
    }

    pub(crate) fn limit(&mut self, units: usize) {
        self.room = self.room.min(units);
    }

    /// Adds the topics, which matter alike. Returns the store's entries that went in whole: the
    /// rest of one that was cut may still be what a prompt asks for.
    pub(crate) fn add_topics(&mut self, topics: Vec<Topic>) -> Vec<Pick> {
        let elements: Vec<Element> =
            topics.iter().map(|topic| topic.element(self.budget)).collect();
        let labels: usize = topics.iter().map(|topic| topic.label.len() + 1).sum();
        let room = self.room.saturating_sub(labels + ROOM_FOR_TOPIC_NAMES);
        let limits = share(room, &elements.iter().map(Element::size).collect::<Vec<_>>());

        let mut last_label = "";
        let mut left_out = Vec::new();
        let mut whole = Vec::new();
        for ((topic, element), limit) in topics.iter().zip(&elements).zip(limits) {
            let Some(Fitted { text, .. }) = element.within(limit, &Focus::default()) else {
                left_out.push(topic.entry.id.to_string());
                continue;
            };
            if topic.label != last_label {
                self.add_line(topic.label);
                last_label = topic.label;
            }
            if self.push(&text) && topic.cut == Cut::ToPassage && limit >= element.size() {
                whole.push(topic.pick());
            }
        }
        self.add_names("Left out for lack of room", &left_out);
        whole
    }

    /// Adds a line of ours, which may hold the user's words, if it fits.
    pub(crate) fn add_line(&mut self, line: &str) -> bool {
        self.push(&format!("{}\n", safe(&secrets::mask(&text::one_line(line)))))
    }

    /// `None` if nothing went in.
    pub(crate) fn finish(mut self) -> Option<String> {
        self.text.insert_str(self.told_at.unwrap_or(0), &self.told.finish());
        (!self.text.is_empty()).then(|| [OPENING, &self.text, CLOSING].concat())
    }

    /// Adds a line with as many of `names` as fit, and the number of the rest.
    fn add_names(&mut self, lead: &str, names: &[String]) {
        if names.is_empty() {
            return;
        }
        for count in (0..=names.len().min(MAX_NAMES)).rev() {
            let mut line = format!("{lead}: {}", names[..count].join(", "));
            if count < names.len() {
                line += &format!(" and {} more", names.len() - count);
            }
            if self.add_line(&line) {
                return;
            }
        }
    }

    /// Adds `text`, which is already safe, if it fits.
    fn push(&mut self, text: &str) -> bool {
        let Some(room) = self.room.checked_sub(self.budget.cost(text)) else { return false };
        self.room = room;
        self.text += text;
        true
    }
}

/// Whether `text` ends with an element that we wrote.
pub(crate) fn ends_in_envelope(text: &str) -> bool {
    text.contains(OPENING) && text.ends_with(CLOSING)
}

fn useful_size(element: &Element) -> usize {
    element.size().min(element.frame() + USEFUL_TEXT)
}

/// How much of `room` each element may take. The first always gets some, and those that follow do
/// while there is enough for all to be useful.
fn limits(elements: &[Element], room: usize) -> Vec<usize> {
    let mut sizes = Vec::new();
    let mut needed = 0;
    for element in elements {
        needed += useful_size(element);
        if needed > room && !sizes.is_empty() {
            break;
        }
        sizes.push(element.size());
    }

    let mut limits = share(room, &sizes);
    for (limit, size) in limits.iter_mut().zip(sizes) {
        // What must be cut anyway leaves some room for what is offered later.
        if *limit < size {
            *limit = (*limit).min((room * 2 / 3).max(MIN_CUT));
        }
    }
    limits.resize(elements.len(), 0);
    limits
}

/// Divides `room` by max-min fairness: small wants are met in full, and large ones equally.
fn share(mut room: usize, wants: &[usize]) -> Vec<usize> {
    let mut smallest_first: Vec<usize> = (0..wants.len()).collect();
    smallest_first.sort_by_key(|&index| wants[index]);

    let mut shares = vec![0; wants.len()];
    for (served, index) in smallest_first.into_iter().enumerate() {
        shares[index] = wants[index].min(room / (wants.len() - served));
        room -= shares[index];
    }
    shares
}

#[cfg(test)]
mod tests {
    use memkit_core::{EntryId, Extent};

    use super::*;

    #[test]
    fn small_wants_are_met_and_large_ones_get_the_same() {
        for (room, wants, expected) in [
            (100, &[10, 20][..], &[10, 20][..]),
            (100, &[500, 10, 300], &[45, 10, 45]),
            (0, &[5], &[0]),
            (100, &[], &[]),
        ] {
            assert_eq!(share(room, wants), expected);
        }
    }

    #[test]
    fn no_budget_is_passed_and_what_fired_is_at_least_named() {
        use Outcome::{Named, NoRoom, Shown};

        for (budget, expected) in [
            (100, [Named, Named, NoRoom]),
            (1000, [Shown, Named, NoRoom]),
            (2400, [Shown, Shown, Shown]),
        ] {
            let keyword = || Reason::Keyword("word".into());
            let mut picks = [keyword(), keyword(), Reason::Names("a".into())].map(|reason| {
                let id = EntryId::new("a.md", Extent::File);
                Pick::new(Entry { id, body: "Word 😀. ".repeat(200), ..Entry::default() }, reason)
            });
            let mut envelope = Envelope::new(Budget::of_units(budget));
            envelope.add_picks(&mut picks, &Focus::default());

            assert_eq!(picks.map(|pick| pick.outcome), expected, "{budget}");
            assert!(envelope.finish().map_or(0, |text| text::utf16_len(&text)) <= budget);
        }
    }

    #[test]
    fn a_limit_in_bytes_holds_for_any_script_and_is_put_to_use() {
        for words in ["Plain words. ", "Обычные слова. ", "普通的话。", "😀 "] {
            let mut picks = ["a.md", "b.md"].map(|path| {
                let id = EntryId::new(path, Extent::File);
                Pick::new(
                    Entry { id, body: words.repeat(3000), ..Entry::default() },
                    Reason::Always,
                )
            });
            let mut envelope = Envelope::new(Budget { units: 9000, bytes: 10_000 });
            envelope.add_picks(&mut picks, &Focus::default());

            let bytes = envelope.finish().unwrap().len();
            assert!((7000..=10_000).contains(&bytes), "{bytes} bytes of {words}");
        }
    }
}
