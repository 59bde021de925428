//! A prompt as the ranking sees it: weighted terms, adjacent pairs, and the parts of a long paste.

use rapidhash::fast::RapidHashMap;

use crate::analyzer::{Analyzer, TermId};

/// Only this much of each end of a prompt is read.
const END_BYTES: usize = 16 * 1024;
/// Only this many distinct terms are looked up.
const MOST_TERMS: usize = 600;
/// What a word weighs in a code fence or a paste, against one that the user typed.
const PASTED: f32 = 0.7;
/// From this many lines or bytes on, each end of a prompt is also scored alone.
const LONG: (usize, usize) = (20, 1500);
/// An end is one of several tries, so it counts a little less.
const END: f32 = 0.9;

pub struct Query {
    pub(crate) terms: Vec<Term>,
    /// The readings of the prompt. The best one gives an entry its score.
    pub(crate) views: Vec<View>,
    pub(crate) foreign: bool,
}

pub(crate) struct Term {
    pub text: String,
    pub spelling: Option<String>,
    /// Its weight when the pack knows it, and when not.
    pub weights: (f32, f32),
}

#[derive(Default)]
pub(crate) struct View {
    pub factor: f32,
    /// Each term's index and emphasis.
    pub terms: Vec<(usize, f32)>,
    /// Adjacent terms, and how far apart they stand.
    pub pairs: Vec<(usize, usize, u32)>,
}

impl Query {
    pub fn new(prompt: &str) -> Self {
        let prompt = match prompt.len() > 2 * END_BYTES {
            true => format!(
                "{}\n{}",
                &prompt[..prompt.floor_char_boundary(END_BYTES)],
                &prompt[prompt.ceil_char_boundary(prompt.len() - END_BYTES)..]
            ),
            false => prompt.to_owned(),
        };
        let mut builder = Builder {
            analyzer: Analyzer::default(),
            seen: RapidHashMap::default(),
            query: Self { terms: Vec::new(), views: Vec::new(), foreign: false },
        };
        let parts = parts(&prompt);
        if prompt.lines().count() >= LONG.0 || prompt.len() >= LONG.1 {
            ends(&parts).iter().for_each(|end| builder.view(END, &[(end, 1.0)]));
        }
        builder.view(1.0, &parts);
        builder.query
    }

    pub fn is_empty(&self) -> bool {
        self.views.iter().all(|view| view.terms.is_empty())
    }

    /// The same prompt without the terms of `words`.
    pub fn without(self, words: &str) -> Self {
        let dropped = Self::new(words);
        self.keeping(|text| dropped.terms.iter().all(|term| term.text != text))
    }

    /// The same prompt without words such as "add", "change" and "help".
    pub fn particular(self) -> Self {
        self.keeping(|text| !crate::stop::is_general(text))
    }

    fn keeping(mut self, wanted: impl Fn(&str) -> bool) -> Self {
        let keep = |index: usize| wanted(&self.terms[index].text);
        for view in &mut self.views {
            view.terms.retain(|&(index, _)| keep(index));
            view.pairs.retain(|&(one, other, _)| keep(one) && keep(other));
        }
        self
    }
}

struct Builder {
    analyzer: Analyzer,
    seen: RapidHashMap<TermId, usize>,
    query: Query,
}

impl Builder {
    fn view(&mut self, factor: f32, parts: &[(&str, f32)]) {
        let mut view = View { factor, ..View::default() };
        for &(text, emphasis) in parts {
            let (tokens, foreign) = self.analyzer.tokens(text);
            self.query.foreign |= foreign;
            let mut recent: Vec<(usize, u32, u32)> = Vec::new();
            for token in tokens {
                let terms = &mut self.query.terms;
                if terms.len() >= MOST_TERMS && !self.seen.contains_key(&token.term) {
                    continue;
                }
                let index = *self.seen.entry(token.term).or_insert_with(|| {
                    let name = |term| self.analyzer.name(term).to_owned();
                    terms.push(Term {
                        text: name(token.term),
                        spelling: token.spelling.map(name),
                        weights: token.weights,
                    });
                    terms.len() - 1
                });
                view.terms.push((index, emphasis));
                if token.stride > 0 {
                    recent.retain(|&(_, position, stride)| position + stride >= token.position);
                    let adjacent = recent.iter().filter(|&&(before, position, stride)| {
                        position + stride == token.position && before != index
                    });
                    view.pairs.extend(adjacent.map(|&(before, _, stride)| (before, index, stride)));
                    recent.push((index, token.position, token.stride));
                }
            }
        }
        view.terms.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)));
        view.terms.dedup_by_key(|term| term.0);
        view.pairs.sort_unstable();
        view.pairs.dedup();
        self.query.views.push(view);
    }
}

/// The stretches of a prompt, each with its emphasis: typed, or pasted.
fn parts(prompt: &str) -> Vec<(&str, f32)> {
    let mut parts = Vec::new();
    for (index, part) in prompt.split("<pasted_content").enumerate() {
        let mut typed = part;
        if index > 0 {
            let inside = part.split_once('>').map_or(part, |(_, inside)| inside);
            let (pasted, after) = inside.split_once("</pasted_content").unwrap_or((inside, ""));
            parts.push((pasted, PASTED));
            typed = after.split_once('>').map_or(after, |(_, typed)| typed);
        }
        parts.extend(typed.split("```").zip([1.0, PASTED].into_iter().cycle()));
    }
    parts
}

/// Where a request stands around a long paste: the first and the last line, the lines of prose
/// next to each, and whatever is outside the fences.
fn ends(parts: &[(&str, f32)]) -> Vec<String> {
    const LINES: usize = 5;
    const LINE_BYTES: usize = 400;
    let pieces = |line: &'_ str| -> Vec<String> {
        let sentences = line
            .split_inclusive(['.', '?', '!', '。', ':'])
            .filter(|_| line.len() > LINE_BYTES)
            .map(str::to_owned);
        sentences.chain((line.len() <= LINE_BYTES).then(|| line.to_owned())).collect()
    };
    let lines: Vec<String> = parts
        .iter()
        .flat_map(|(text, _)| text.lines())
        .flat_map(pieces)
        .filter(|line| !line.trim().is_empty())
        .collect();
    let mut ends = Vec::new();
    let from_start: Vec<&str> =
        lines.iter().map(String::as_str).take(LINES).take_while(|line| is_prose(line)).collect();
    let from_end: Vec<&str> = lines
        .iter()
        .map(String::as_str)
        .rev()
        .take(LINES)
        .take_while(|line| is_prose(line))
        .collect();
    for prose in [from_start, from_end] {
        ends.extend(prose.first().map(|&line| line.to_owned()));
        ends.extend((prose.len() > 1).then(|| prose.join("\n")));
    }
    if parts.len() > 1 {
        ends.push(
            parts
                .iter()
                .filter(|part| part.1 > PASTED)
                .map(|part| part.0)
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
    ends
}

/// Whether a line reads like something typed, and not like a line of a log or of code.
fn is_prose(line: &str) -> bool {
    let is_plain = |word: &&str| {
        !word.is_ascii()
            || word
                .trim_matches(|sign: char| sign.is_ascii_punctuation())
                .chars()
                .all(|letter| letter.is_alphabetic() || "'-".contains(letter))
    };
    let words: Vec<&str> = line.split_whitespace().collect();
    let stamped = words.first().is_some_and(|first| {
        first.len() > 4
            && first.trim_start_matches('[').starts_with(|letter: char| letter.is_ascii_digit())
    });
    !stamped && words.iter().copied().filter(is_plain).count() * 5 >= words.len() * 3
}
