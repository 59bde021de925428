//! What sets a prompt apart from a note that it brought up wrongly, and whether a later prompt is
//! like it.

use std::collections::HashSet;

use crate::analysis::analyzer::Analyzer;
use crate::query::{Purpose, Query, Term};

/// At most this many words are stored. Few and sorted, they give the subject away but not the
/// prompt.
const MAX_WORDS: usize = 6;

/// The rarest words of `prompt` that `note` lacks, sorted. Where the two have more than one word in
/// common, their number follows: `apt debian +2`. `None` if no word sets the prompt apart.
pub fn words(prompt: &str, note: &str) -> Option<String> {
    let query = Query::with_purpose(prompt, Purpose::Prompt);
    let (shared, mut apart) = shared_and_apart(&query, note);
    apart.retain(|term| term.word().chars().all(char::is_alphabetic));
    if apart.iter().any(|term| !term.discount.is_plain()) {
        apart.retain(|term| !term.discount.is_plain());
    }
    apart.sort_by(|one, other| other.discount.body.total_cmp(&one.discount.body));

    let mut words: Vec<&str> = apart.iter().take(MAX_WORDS).map(|term| term.word()).collect();
    words.sort_unstable();
    let count = if shared.len() > 1 { format!(" +{}", shared.len()) } else { String::new() };
    (!words.is_empty()).then(|| words.join(" ") + &count)
}

/// Whether `prompt` resembles the one that [`words`] summarized. It must have most of `words`, or
/// enough of them to outweigh the terms that it shares with `note`. Each shared term beyond the
/// number that the earlier prompt shared cancels one of `words`.
pub fn is_like(prompt: &Query, words: &str, note: &str) -> bool {
    let counted =
        words.rsplit_once(" +").and_then(|(words, count)| Some((words, count.parse().ok()?)));
    let (words, shared_before): (&str, usize) = counted.unwrap_or((words, 1));
    let apart = Query::with_purpose(words, Purpose::Prompt).terms;
    let is_in_prompt = |term: &&Term| prompt.terms.iter().any(|other| other.text == term.text);
    let repeated: Vec<&Term> = apart.iter().filter(is_in_prompt).collect();
    if repeated.is_empty() {
        return false;
    }

    let (shared, _) = shared_and_apart(prompt, note);
    let weight = |terms: &[&Term]| terms.iter().map(|term| term.discount.body).sum::<f32>();
    shared.len() < shared_before.saturating_add(repeated.len())
        && (repeated.len() * 2 > apart.len() || weight(&repeated) >= weight(&shared))
}

fn shared_and_apart<'a>(prompt: &'a Query, note: &str) -> (Vec<&'a Term>, Vec<&'a Term>) {
    let mut analyzer = Analyzer::default();
    let terms = analyzer.distinct_terms(note);
    let known: HashSet<&str> = terms.into_iter().map(|term| analyzer.name(term)).collect();
    prompt.terms.iter().partition(|term| known.contains(&*term.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_on_the_other_subject_are_alike() {
        const BIRDS: &str = "write a blog article about bird migrations in Norway";
        let note = "Migrations need a backup of the database";
        assert_eq!(words(BIRDS, note).unwrap(), "article bird blog norway");
        for (wrong, prompt, expected) in [
            (BIRDS, "another article on the migration of birds", true),
            (BIRDS, "when do birds start their migration?", true),
            (BIRDS, "run the migrations", false),
            (BIRDS, "back up the blog database before the migration", false),
            ("database migration docs", "database migration docs", true),
            ("migration docs", "a backup before the migration, as in the docs", false),
        ] {
            let query = Query::with_purpose(prompt, Purpose::Prompt);
            assert_eq!(is_like(&query, &words(wrong, note).unwrap(), note), expected, "{prompt}");
        }
    }
}
