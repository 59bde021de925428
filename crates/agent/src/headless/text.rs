//! Gets an answer, or the reason for a failure, out of what a client has printed.

use memkit_core::{secrets, text};
use serde_json::Value;

const REASON_UNITS: usize = 200;
/// A line that shares this many characters in a row with the input quotes it.
const QUOTE_CHARS: usize = 20;

/// The JSON object that a model's `reply` is, or has in a fence or among remarks.
pub fn json_in(reply: &str) -> Option<Value> {
    let first_object = |text: &str| {
        let from_brace = &text[text.find('{')?..];
        serde_json::Deserializer::from_str(from_brace).into_iter().next()?.ok()
    };
    let fenced = || reply.split_once("```").and_then(|(_, rest)| first_object(rest));
    if reply.trim_start().starts_with('{') {
        first_object(reply)
    } else {
        fenced().or_else(|| first_object(reply))
    }
}

/// The first line of a client's `complaint`, fit to be shown and logged. `None` if it has none, or
/// if it quotes the `input`.
pub(crate) fn reason(complaint: &str, input: &str) -> Option<String> {
    let line = complaint.lines().map(str::trim).find(|line| !line.is_empty())?;
    let line = secrets::mask(line).replace(char::is_control, " ");
    let line = text::truncate(&line, REASON_UNITS).to_string();

    let characters: Vec<char> = line.chars().collect();
    let mut runs = characters.windows(QUOTE_CHARS.min(characters.len()));
    (!runs.any(|run| input.contains(&String::from_iter(run)))).then_some(line)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_the_object_in_a_reply() {
        for (reply, expected) in [
            (r#" {"a": "``` {}"} "#, Some(json!({"a": "``` {}"}))),
            ("For {x}:\n```json\n{\"a\": 1}\n```\nDone {y}", Some(json!({"a": 1}))),
            (r#"Here it is: {"a": 1}."#, Some(json!({"a": 1}))),
            (r#"{"a": [{"b": 1}, "#, None),
            ("Nothing to note.", None),
        ] {
            assert_eq!(json_in(reply), expected, "{reply}");
        }
    }

    #[test]
    fn a_reason_is_one_plain_line_that_quotes_no_input() {
        for (complaint, expected) in [
            ("\n Not\u{1b}logged in\nat main.js", Some("Not logged in")),
            ("Bad request: always run the linter first", None),
            (" \n", None),
        ] {
            assert_eq!(reason(complaint, "1. always run the linter first").as_deref(), expected);
        }
    }
}
