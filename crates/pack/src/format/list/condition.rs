//! Finds the condition in an open item: the X of "when X, Y" or "Y when X".

/// Words that open a condition, each with the space that must follow it.
const OPENERS: [&str; 30] = [
    "as soon as ",
    "the next time ",
    "next time ",
    "whenever ",
    "when ",
    "once ",
    "after ",
    "before ",
    "if ",
    "until ",
    "wenn ",
    "sobald ",
    "bevor ",
    "nachdem ",
    "falls ",
    "quand ",
    "lorsque ",
    "dès que ",
    "avant de ",
    "cuando ",
    "quando ",
    "zodra ",
    "wanneer ",
    "až ",
    "když ",
    "jakmile ",
    "kiedy ",
    "gdy ",
    "когда ",
    "если ",
];
/// Words that close a condition, in languages that put them last.
const CLOSERS: [&str; 10] =
    ["的时候", "之后", "之前", "时，", "后，", "とき", "たら", " 때", "하면", "되면"];
/// Punctuation that ends a condition.
const BREAKS: [&str; 11] = [", ", "，", "; ", ": ", ". ", " (", " — ", " – ", " - ", " → ", " -> "];
/// Words that start the action where there is no punctuation: `when it ships I'll drop the shim`.
const ACTION_OPENERS: [&str; 5] = [" then ", " i'll ", " i’ll ", " we'll ", " i will "];
/// After these, an `if` asks a question: `check if it works`, `find out if it works`.
const QUESTION_VERBS: [&str; 4] = ["check ", "see ", "ask ", "out "];

pub(super) fn condition(words: &str) -> Option<&str> {
    let prose = lower_case_prose(words);
    let condition = match after_first_opener(&prose) {
        Some(start) => {
            let rest = &prose[start..];
            let ends = BREAKS.iter().chain(&ACTION_OPENERS).filter_map(|mark| rest.find(mark));
            let length = ends.min().unwrap_or(rest.len());
            words[start..start + length].trim_matches([' ', '.', '*'])
        }
        // `修改发票导出的时候，加上税率`
        None => &words[..CLOSERS.iter().filter_map(|closer| words.find(closer)).min()?],
    };
    (!condition.is_empty()).then_some(condition)
}

/// `words` in lower case and with code blanked out, so that neither an `if` nor a comma in code
/// counts. Each character keeps its length, so a place in the result is the same place in `words`.
fn lower_case_prose(words: &str) -> String {
    let mut prose = String::with_capacity(words.len());
    let mut in_code = false;
    for letter in words.chars() {
        if letter == '`' {
            in_code = !in_code;
        }
        if in_code {
            prose.extend(std::iter::repeat_n('_', letter.len_utf8()));
        } else {
            let lower = letter.to_lowercase().next().unwrap_or(letter);
            prose.push(if lower.len_utf8() == letter.len_utf8() { lower } else { letter });
        }
    }
    prose
}

/// Where the words after the first opener start.
fn after_first_opener(prose: &str) -> Option<usize> {
    let found = OPENERS.iter().filter_map(|opener| {
        let mut places = prose.match_indices(opener).map(|(at, _)| at);
        let at = places.find(|&at| opens_condition(opener, &prose[..at]))?;
        Some(at..at + opener.len())
    });
    found.min_by_key(|opener| opener.start).map(|opener| opener.end)
}

/// Whether `opener` starts a condition here. The `if` in `motif ` or `check if ` does not.
fn opens_condition(opener: &str, before: &str) -> bool {
    let asks = opener == "if " && QUESTION_VERBS.iter().any(|verb| before.ends_with(verb));
    !asks && !before.ends_with(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_condition() {
        for (words, expected) in [
            ("When we touch the export, add the VAT column.", Some("we touch the export")),
            ("As soon as Redis 8 ships I'll drop the shim", Some("Redis 8 ships")),
            ("Drop the shim once the app is rewritten.", Some("the app is rewritten")),
            ("The next time it fails — look at the log", Some("it fails")),
            ("Before `git push a, b`, run the linter", Some("`git push a, b`")),
            ("Sobald der Ofen da ist, Brot backen", Some("der Ofen da ist")),
            ("修改发票导出的时候，加上税率", Some("修改发票导出")),
            ("Check if the backup works", None),
            ("Change the motif on the door", None),
            ("Remove the `if x` branch", None),
        ] {
            assert_eq!(condition(words), expected, "{words}");
        }
    }
}
