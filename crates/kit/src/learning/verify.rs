//! Turns one item of an answer into a [`Lesson`], if the user really said it.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use memkit_core::{When, text};
use memkit_pack::format::note;

use serde_json::Value;

use super::answer::{Item, Op};
use super::messages::UserMessage;
use super::{permissions, suggested_when};
use crate::input::Input;

const MAX_TITLE_UNITS: usize = 200;
const MAX_TEXT_UNITS: usize = 600;
const MAX_QUOTE_UNITS: usize = 300;
/// A shorter quote, such as "ok", is in almost any message.
const MIN_QUOTE_BYTES: usize = 6;

const RULE_WORDS: [&str; 5] = [" always ", " never ", " every ", " from now on ", " in future "];
/// A note rests on a paste if it takes this many words of this length from there.
const MIN_PASTED_WORDS: usize = 3;
const MIN_WORD_BYTES: usize = 4;

/// An item whose quote is in its message, and whose texts are fit to be written.
pub(super) struct Lesson<'a> {
    pub op: Op,
    pub slug: String,
    pub message: &'a UserMessage,
    pub quote: String,
    /// Empty where an update or a retirement leaves it out, as is `text`.
    pub title: String,
    pub text: String,
    pub when: When,
    /// Whether the user stated it as a rule, and not for one task.
    pub is_stated_as_rule: bool,
    /// Whether it rests on words that the user may not have written.
    pub rests_on_paste: bool,
    /// Whether the model says, or its words show, that it lets the agent do more.
    pub is_permission: bool,
    pub replaces: Option<String>,
}

/// An error quotes nothing of the item, so that it can be logged.
pub(super) fn verify<'a>(given: &Value, messages: &[&'a UserMessage]) -> Result<Lesson<'a>> {
    let item = Item::read(given)?;
    let from = item.from;
    let message = from.checked_sub(1).and_then(|index| messages.get(index));
    let message = *message.with_context(|| format!("the digest has no message {from}"))?;
    let quote = cleaned("quote", item.quote)?;
    let is_typed = has_quote(&message.typed(), &quote);
    ensure!(
        is_typed || has_quote(&message.whole(), &quote),
        "its quote is not in message {from}, or is too short"
    );

    let title = cleaned("name", item.name)?;
    ensure!(text::utf16_len(&title) <= MAX_TITLE_UNITS, "its name is more than a line");
    ensure!(title.is_empty() || title.contains(char::is_alphanumeric), "its name has no word");
    let text = text::truncate(&cleaned("text", item.text)?, MAX_TEXT_UNITS);
    let slug = cleaned("slug", item.slug)?;
    ensure!(!slug.is_empty() || !title.is_empty(), "it has neither a slug nor a name");
    // A note stands without a cue or a trigger that is no good.
    let moments = suggested_when::verify(given, &mut Vec::new());
    Ok(Lesson {
        op: item.op,
        slug: if slug.is_empty() { note::slug(&title) } else { slug },
        message,
        quote: text::truncate(&quote, MAX_QUOTE_UNITS),
        when: When { always: item.always, ..moments },
        is_stated_as_rule: !item.provisional && !is_mere_question(&message.typed()),
        rests_on_paste: !is_typed || is_taken_from_elsewhere(&format!("{title} {text}"), message),
        is_permission: item.needs_yes || permissions::grants(&title, &text),
        replaces: Some(item.replaces.to_owned()).filter(|slug| !slug.is_empty()),
        title,
        text,
    })
}

fn cleaned(key: &str, value: &str) -> Result<String> {
    match Input::Checked.line(key, value) {
        Ok(line) => Ok(line),
        Err(_) => bail!("its `{key}` holds a secret or a placeholder"),
    }
}

/// Whether `message` has the words of `quote` in a row, whatever their case and punctuation.
fn has_quote(message: &str, quote: &str) -> bool {
    let [message, quote] = [message, quote].map(|words| text::spaced_words(&text::composed(words)));
    // In some scripts a word may start anywhere.
    let is_unspaced = quote.chars().any(text::is_unspaced);
    quote.trim().len() >= MIN_QUOTE_BYTES
        && message.contains(if is_unspaced { quote.trim() } else { &quote })
}

/// Whether `typed` is one question with no word of a rule, such as "can you rename foo?".
fn is_mere_question(typed: &str) -> bool {
    let Some(asked) = typed.strip_suffix('?') else { return false };
    let words = text::spaced_words(asked);
    asked.is_ascii()
        && !asked.contains(['.', '!'])
        && !RULE_WORDS.iter().any(|word| words.contains(word))
}

/// Whether a note's `words` have a URL that the user didn't type, or follow what they pasted more
/// closely than what they typed. A paste that steers the model can pick a harmless quote too.
fn is_taken_from_elsewhere(words: &str, message: &UserMessage) -> bool {
    let typed = message.typed();
    let mut addresses = words.split_whitespace().filter_map(|word| Some(word.split_once("://")?.1));
    if addresses.any(|it| !typed.contains(it.trim_end_matches(|c: char| !c.is_alphanumeric()))) {
        return true;
    }
    let [words, typed, whole] = [words, &typed, &message.whole()].map(text::spaced_words);
    let telling: HashSet<&str> = words.split(' ').filter(|it| it.len() >= MIN_WORD_BYTES).collect();
    let count_in =
        |text: &str| telling.iter().filter(|it| text.contains(&format!(" {it} "))).count();
    let (of_typed, of_pasted) = (count_in(&typed), count_in(&whole) - count_in(&typed));
    of_pasted >= MIN_PASTED_WORDS && of_pasted > of_typed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_whole_words_of_the_message_in_a_row() {
        for (message, quote, expected) in [
            ("Why did you push without linting?", "why did you push without linting", true),
            ("don’t use   npm,\nplease", "Don't use npm, please.", true),
            ("コミットは日本語で書いて", "日本語で書いて", true),
            ("why did you push without linting", "push linting", false),
            ("never unpublish it", "publish it", false),
            ("ok, go on", "ok", false),
            ("ok, go on", "......", false),
        ] {
            assert_eq!(has_quote(message, quote), expected, "{quote}");
        }
    }
}
