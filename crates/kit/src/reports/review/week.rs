//! What is new: the rules that were learned, told again, or stopped the agent this week.

use std::cmp::Reverse;

use memkit_core::Entry;
use serde::Serialize;

use super::entries::Card;

/// Each list has the anchors of cards.
#[derive(Default, Serialize)]
pub(super) struct Week {
    /// The notes and decisions, whether a pass or a command saved them. The newest come first.
    learned: Vec<usize>,
    told_again: Vec<usize>,
    /// The busiest come first.
    stopping: Vec<usize>,
    /// How often those stopped the agent, or asked the user.
    stops: usize,
}

/// `cards` are those of `entries`.
pub(super) fn week(entries: &[Entry], cards: &[Card]) -> Week {
    let mut week = Week::default();
    for (entry, card) in entries.iter().zip(cards) {
        if card.is_of_week && entry.is_fact() && entry.is_in_force() && !card.is_only_read() {
            // A learned rule has the date of its latest telling.
            let list = if entry.told > 1 { &mut week.told_again } else { &mut week.learned };
            list.push(card.anchor);
        }
        if card.week_stops.all() > 0 {
            week.stopping.push(card.anchor);
            week.stops += card.week_stops.all();
        }
    }
    week.stopping.sort_by_key(|&anchor| Reverse(cards[anchor].week_stops.all()));
    week
}
