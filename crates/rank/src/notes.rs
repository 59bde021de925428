//! Scores entries against a prompt, and the gate that decides which are worth showing.

use crate::analyzer::{Field, Hit, Lengths};
use crate::matching::Matches;
use crate::query::View;

/// For each [`Field`]: its weight, how much its length matters, and its usual length. Fixed
/// lengths, and not the pack's averages, let one gate serve a pack of any size.
const FIELDS: [(f32, f32, f32); 5] =
    [(1.0, 0.5, 7.0), (5.0, 0.5, 15.0), (1.0, 0.5, 15.0), (1.0, 0.5, 13.0), (1.0, 0.95, 280.0)];
/// A shorter body counts as this long, or any one word of a one-line entry would bring it up.
const SHORTEST_BODY: u32 = 50;
/// The weighted count at which a term gives half of its weight.
const SATURATION: f32 = 7.0;
/// Added to the prompt's weight, so that a word or two is not enough by itself.
const DOUBT: f32 = 6.0;
/// Chance matches grow a little faster than a prompt does, so its weight is raised to this power.
/// The second number is the weight of a usual prompt, which that leaves unchanged.
const GROWTH: (f32, f32) = (1.1, 12.0);
/// The bonus for two words adjacent in both prompt and entry, and how many such pairs count.
const PAIR: (f32, usize) = (0.22, 4);
/// The bonus for words that stand close together in the body, and how close that is.
const NEAR: (f32, u32) = (0.15, 8);
/// What a word counts at least in the best passage of a long body, and a passage's length.
const PASSAGE: (f32, u32) = (0.3, 40);
/// Positions are looked at for this many of the best entries.
const SHORTLIST: usize = 40;

/// The score that the best entry needs.
const GATE: f32 = 0.057;
/// Cues give an entry more words to match by chance, so it must score this much more.
const CUED: f32 = 1.24;
/// The share of the gate that an entry needs to follow one that passed.
const FOLLOWER: f32 = 0.7;
/// The share of the best score that the second entry needs, and that later ones do.
const RELATIVE: (f32, f32) = (0.65, 0.7);

/// What the ranking knows of an entry besides its terms.
pub struct Shape {
    pub lengths: Lengths,
    /// A factor on its score.
    pub prior: f32,
}

/// Every entry that shares a term with the prompt, with its score, in no order.
pub fn score(matches: &Matches, slots: usize, shape: impl Fn(u32) -> Shape) -> Vec<(u32, f32)> {
    let mut best = vec![0.0f32; slots];
    for view in &matches.query.views {
        let mut sums = vec![0.0f32; slots];
        let mut total = DOUBT;
        for &(index, emphasis) in &view.terms {
            let term = &matches.terms[index];
            total += term.weight * emphasis;
            for hits in term.hits.chunk_by(|one, other| one.0 == other.0) {
                let lengths = shape(hits[0].0).lengths;
                sums[hits[0].0 as usize] +=
                    term.weight * emphasis * saturate(weighted(hits, &lengths));
            }
        }
        let total = GROWTH.1 * (total / GROWTH.1).powf(GROWTH.0);
        let mut ranked: Vec<f32> = sums.iter().copied().filter(|&sum| sum > 0.0).collect();
        let cut = if ranked.len() > SHORTLIST {
            *ranked.select_nth_unstable_by(SHORTLIST, |one, other| other.total_cmp(one)).1
        } else {
            0.0
        };
        for (document, &sum) in (0..).zip(&sums).filter(|(_, sum)| **sum > 0.0) {
            let Shape { lengths, prior } = shape(document);
            // A long body scores little by its counts, so it always gets a look at its passages.
            let long = lengths[Field::Body as usize] as f32 > 3.0 * FIELDS[Field::Body as usize].2;
            let bonus = if sum >= cut || long {
                pairs(matches, view, document) + passage(matches, view, document, &lengths)
            } else {
                0.0
            };
            let cued = if lengths[Field::Cues as usize] > 0 {
                1.0 + (CUED - 1.0) * (lengths[Field::Cues as usize] as f32 / 12.0).min(1.0)
            } else {
                1.0
            };
            let score = &mut best[document as usize];
            *score = score.max((sum + bonus) / total * view.factor * prior / cued);
        }
    }
    (0..).zip(best).filter(|&(_, score)| score > 0.0).collect()
}

/// What one occurrence counts in `field`.
fn worth(field: usize, lengths: &Lengths) -> f32 {
    let (weight, slope, usual) = FIELDS[field];
    let length = if field == Field::Body as usize {
        lengths[field].max(SHORTEST_BODY)
    } else {
        lengths[field]
    };
    weight / (1.0 - slope + slope * length as f32 / usual)
}

/// The count of one term in one entry. It doesn't depend on the order of `hits`, to the last bit.
fn weighted(hits: &[(u32, Hit)], lengths: &Lengths) -> f32 {
    let mut counts = Lengths::default();
    hits.iter().for_each(|hit| counts[hit.1.field()] += 1);
    (0..counts.len())
        .filter(|&field| counts[field] > 0)
        .map(|field| counts[field] as f32 * worth(field, lengths))
        .sum()
}

fn saturate(count: f32) -> f32 {
    count / (count + SATURATION)
}

fn pairs(matches: &Matches, view: &View, document: u32) -> f32 {
    let shared = view.pairs.iter().filter(|&&(first, second, stride)| {
        let firsts = matches.terms[first].in_document(document);
        let seconds =
            if firsts.is_empty() { firsts } else { matches.terms[second].in_document(document) };
        let mut places: Vec<u32> = seconds.iter().map(|hit| hit.1.0).collect();
        places.sort_unstable();
        firsts.iter().any(|hit| places.binary_search(&(hit.1.0 + (stride << 3))).is_ok())
    });
    PAIR.0 * shared.take(PAIR.1).count() as f32
}

/// What the best stretch of the body adds: for different words that stand close together, and for
/// words that a long body would otherwise drown.
fn passage(matches: &Matches, view: &View, document: u32, lengths: &Lengths) -> f32 {
    const BODY: usize = Field::Body as usize;
    let floor = (PASSAGE.0 - worth(BODY, lengths)).max(0.0);
    let (mut places, mut weights, mut lifts) = (Vec::new(), Vec::new(), Vec::new());
    for &(index, emphasis) in &view.terms {
        let hits = matches.terms[index].in_document(document);
        if hits.iter().any(|hit| hit.1.field() == BODY) {
            let (weight, count) = (matches.terms[index].weight * emphasis, weighted(hits, lengths));
            places.extend(
                hits.iter()
                    .filter(|hit| hit.1.field() == BODY)
                    .map(|hit| (hit.1.position(), weights.len())),
            );
            weights.push(weight);
            lifts.push(weight * (saturate(count + floor) - saturate(count)));
        }
    }
    places.sort_unstable();
    NEAR.0 * best_window(&places, NEAR.1, &weights, true)
        + best_window(&places, PASSAGE.1, &lifts, false)
}

/// The highest sum of `values` over the distinct terms within `width` positions.
fn best_window(places: &[(u32, usize)], width: u32, values: &[f32], without_largest: bool) -> f32 {
    let mut seen = vec![usize::MAX; values.len()];
    let windows = places.iter().enumerate().map(|(start, first)| {
        let (mut sum, mut largest) = (0.0, 0.0f32);
        for &(_, term) in places[start..].iter().take_while(|place| place.0 < first.0 + width) {
            if std::mem::replace(&mut seen[term], start) != start {
                sum += values[term];
                largest = largest.max(values[term]);
            }
        }
        if without_largest { sum - largest } else { sum }
    });
    windows.fold(0.0, f32::max)
}

/// Decides which scores are worth showing.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub threshold: f32,
}

impl Gate {
    /// The more entries there are, the better the best chance match, so the gate follows the
    /// pack's size a little.
    pub fn new(size: usize, strictness: f32) -> Self {
        Self { threshold: GATE * strictness * (size as f32 / 60.0).powf(0.06).clamp(0.85, 1.1) }
    }

    /// The score that an entry needs at `place`, from 0, given the best of all.
    pub fn needed(self, best: f32, place: usize) -> f32 {
        if best < self.threshold {
            self.threshold
        } else {
            (self.threshold * FOLLOWER).max(best * if place < 2 { RELATIVE.0 } else { RELATIVE.1 })
        }
    }
}
