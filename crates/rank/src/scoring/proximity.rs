//! What an entry earns by where the prompt's words stand in it, on top of how often they do.

use crate::corpus::{Field, Hit, Lengths};
use crate::query::{Pair, View};
use crate::scoring::bm25f::{Count, occurrence_weight, saturate};
use crate::scoring::matching::Matches;

/// The bonus for two words that are adjacent in both prompt and entry.
const PAIR_BONUS: f32 = 0.22;
/// Only this many pairs count.
const MAX_PAIRS: usize = 4;

/// The share of their weight that words earn by standing close to a weightier one in the body.
const NEAR_SHARE: f32 = 0.15;
/// Words are close when they stand within this many positions.
const NEAR_WIDTH: u32 = 8;

/// The minimum weight of an occurrence in the best passage of a body, however long that body is.
const PASSAGE_OCCURRENCE_WEIGHT: f32 = 0.3;
/// The length of that passage, in positions.
const PASSAGE_WIDTH: u32 = 40;

/// A place in the body where one of the prompt's terms stands.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    position: u32,
    /// An index among the terms that the body holds.
    term: usize,
}

/// How the terms in a window are added up.
#[derive(Clone, Copy)]
enum Total {
    All,
    /// A term that stands alone then gives nothing.
    WithoutLargest,
}

/// The bonus of one document, in the same unit as the weights of terms.
pub(crate) fn bonus(matches: &Matches, view: &View, document: u32, lengths: &Lengths) -> f32 {
    pair_bonus(matches, view, document) + body_bonus(matches, view, document, lengths)
}

fn pair_bonus(matches: &Matches, view: &View, document: u32) -> f32 {
    let shared = view.pairs.iter().filter(|pair| holds_pair(matches, pair, document));
    let discount = |term: usize| matches.terms[term].discount.body;
    let mut shares: Vec<f32> =
        shared.map(|pair| f32::midpoint(discount(pair.first), discount(pair.second))).collect();
    shares.sort_unstable_by(|one, other| other.total_cmp(one));
    PAIR_BONUS * shares.iter().take(MAX_PAIRS).sum::<f32>()
}

fn holds_pair(matches: &Matches, pair: &Pair, document: u32) -> bool {
    let firsts = matches.terms[pair.first].in_document(document);
    if firsts.is_empty() {
        return false;
    }

    let seconds = matches.terms[pair.second].in_document(document);
    let mut seconds: Vec<Hit> = seconds.iter().map(|posting| posting.hit).collect();
    seconds.sort_unstable();
    firsts.iter().any(|first| seconds.binary_search(&first.hit.moved_by(pair.stride)).is_ok())
}

/// What the best stretches of the body add: for different words that stand close together, and for
/// words that a long body would otherwise drown.
fn body_bonus(matches: &Matches, view: &View, document: u32, lengths: &Lengths) -> f32 {
    let shortfall = (PASSAGE_OCCURRENCE_WEIGHT - occurrence_weight(Field::Body, lengths)).max(0.0);

    let mut places = Vec::new();
    let mut weights = Vec::new();
    // What each term would gain if its shortfall were made up.
    let mut gains = Vec::new();
    for &term in &view.terms {
        let postings = matches.terms[term.index].in_document(document);
        let places_before = places.len();
        for posting in postings.iter().filter(|posting| posting.hit.is_in(Field::Body)) {
            places.push(Place { position: posting.hit.position(), term: weights.len() });
        }
        if places.len() == places_before {
            continue;
        }

        let weight = matches.body_weight(term);
        let count = Count::of(postings, lengths).total();
        weights.push(weight);
        gains.push(weight * (saturate(count + shortfall) - saturate(count)));
    }
    places.sort_unstable();

    let near = best_window(&places, NEAR_WIDTH, &weights, Total::WithoutLargest);
    let passage = best_window(&places, PASSAGE_WIDTH, &gains, Total::All);
    NEAR_SHARE * near + passage
}

/// The highest total of `values` over the distinct terms within `width` positions.
fn best_window(places: &[Place], width: u32, values: &[f32], total: Total) -> f32 {
    let mut best = 0.0f32;
    // The window that last counted each term, which saves clearing a set for each window.
    let mut counted_in = vec![None; values.len()];
    for (window, first) in places.iter().enumerate() {
        let end = first.position + width;
        let mut sum = 0.0;
        let mut largest = 0.0f32;
        for place in places[window..].iter().take_while(|place| place.position < end) {
            if counted_in[place.term] != Some(window) {
                counted_in[place.term] = Some(window);
                sum += values[place.term];
                largest = largest.max(values[place.term]);
            }
        }

        best = best.max(match total {
            Total::All => sum,
            Total::WithoutLargest => sum - largest,
        });
    }
    best
}
