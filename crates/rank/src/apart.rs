//! What sets a prompt apart from a note that it brought up wrongly, and whether a later prompt is
//! like it.

use std::collections::HashSet;

use crate::analyzer::Analyzer;
use crate::query::{Purpose, Query, Term};

/// So few, and out of order, they tell the subject and not what was said.
const MOST_WORDS: usize = 6;

/// The rarest words of `prompt` that `note` lacks, sorted, with spaces between them.
pub fn words(prompt: &str, note: &str) -> String {
    let mut analyzer = Analyzer::default();
    let tokens = analyzer.analyze(note).tokens;
    let known: HashSet<&str> = tokens.iter().map(|token| analyzer.name(token.term)).collect();

    let query = Query::with_purpose(prompt, Purpose::Prompt);
    let mut apart: Vec<&Term> =
        query.terms.iter().filter(|term| !known.contains(&*term.text)).collect();
    apart.retain(|term| term.word().chars().all(char::is_alphabetic));
    if apart.iter().any(|term| !term.discount.is_plain()) {
        apart.retain(|term| !term.discount.is_plain());
    }
    apart.sort_by(|one, other| other.discount.body.total_cmp(&one.discount.body));

    let mut words: Vec<&str> = apart.iter().take(MOST_WORDS).map(|term| term.word()).collect();
    words.sort_unstable();
    words.join(" ")
}

/// Whether `prompt` is like the one that gave `words`. It is if it has most of them, or if those
/// that it has outweigh the words that it has `in_common` with the note.
pub fn is_like(prompt: &Query, words: &str, in_common: &[String]) -> bool {
    let apart = Query::with_purpose(words, Purpose::Prompt).terms;
    let is_said = |term: &&Term| prompt.terms.iter().any(|own| own.text == term.text);
    let said: Vec<&Term> = apart.iter().filter(is_said).collect();
    let shared = Query::with_purpose(&in_common.join(" "), Purpose::Prompt).terms;

    let against: f32 = said.iter().map(|term| term.discount.body).sum();
    let in_favour: f32 = shared.iter().map(|term| term.discount.body).sum();
    !said.is_empty() && (said.len() * 2 > apart.len() || against >= in_favour)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_on_the_other_subject_are_alike() {
        let note = "Migrations need a backup of the database";
        let words = words("write a blog article about bird migrations in Norway", note);
        assert_eq!(words, "article bird blog norway");
        for (prompt, in_common, expected) in [
            ("another article on the migration of birds", &["migration"][..], true),
            ("when do birds start their migration?", &["migration"], true),
            ("run the migrations", &["migrations"], false),
            ("back up the blog database before the migration", &["database", "migration"], false),
        ] {
            let in_common: Vec<String> = in_common.iter().map(ToString::to_string).collect();
            let query = Query::with_purpose(prompt, Purpose::Prompt);
            assert_eq!(is_like(&query, &words, &in_common), expected, "{prompt}");
        }
    }
}
