//! What an open item's own words say about when it should come up.

use memkit_core::dates::{self, Date};
use memkit_core::{Entry, Problem, text};

/// Words that open a condition.
const OPENERS: [&str; 30] = [
    "as soon as",
    "the next time",
    "next time",
    "whenever",
    "when",
    "once",
    "after",
    "before",
    "if",
    "until",
    "wenn",
    "sobald",
    "bevor",
    "nachdem",
    "falls",
    "quand",
    "lorsque",
    "dès que",
    "avant de",
    "cuando",
    "quando",
    "zodra",
    "wanneer",
    "až",
    "když",
    "jakmile",
    "kiedy",
    "gdy",
    "когда",
    "если",
];
/// Words that close one, in languages that put them last.
const CLOSERS: [&str; 10] =
    ["的时候", "之后", "之前", "时，", "后，", "とき", "たら", " 때", "하면", "되면"];
/// Words that start the promise where no comma does.
const PROMISES: [&str; 9] =
    [", ", "，", "; ", ": ", " then ", " i'll ", " i’ll ", " we'll ", " i will "];
/// Words before a date that make it the day to act.
const DATE_WORDS: [&str; 11] =
    ["on", "after", "by", "from", "due", "before", "until", "in", "am", "ab", "le"];

/// Adds to `entry` the condition, the date, the owner, and the paths and commands in `words`.
pub(super) fn infer(words: &str, entry: &mut Entry, problems: &mut Vec<Problem>) {
    let mut words = text::one_line(words);
    let lower = words.to_ascii_lowercase();
    if let Some(at) = lower.find("owner:") {
        let name = words[at + 6..]
            .split([',', ';', ')', '.'])
            .next()
            .unwrap_or("")
            .trim_matches([' ', '*']);
        entry.owner = entry.owner.take().or((!name.is_empty()).then(|| name.to_owned()));
    }
    let before = |at: usize| {
        lower[..at]
            .trim_end_matches([' ', ':'])
            .trim_end_matches(" the")
            .rsplit([' ', '('])
            .next()
            .unwrap_or("")
    };
    let sentence = words.clone();
    if let Some(found) =
        dates::all(&sentence).find(|found| DATE_WORDS.contains(&before(found.range.start)))
    {
        let day = match found.date {
            Date::Month { year, month } => chrono::NaiveDate::from_ymd_opt(year, month, 1),
            _ => found.day(),
        };
        if day.is_none() && entry.triggers.due.is_none() {
            let cause =
                if found.date == Date::Ambiguous { "could be two dates" } else { "has no year" };
            problems.push(Problem::new(
                &entry.id.path,
                entry.id.line(),
                format!("`{}` {cause}, so it never fires", found.shown(&sentence)),
                dates::REMEDY,
            ));
        }
        // A day before the item was written tells of the past.
        entry.triggers.due =
            entry.triggers.due.or(day.filter(|&day| entry.day().is_none_or(|added| day >= added)));
        let start = lower[..found.range.start]
            .rfind(before(found.range.start))
            .unwrap_or(found.range.start);
        words = format!("{}{}", &sentence[..start], &sentence[found.range.end..]);
    }
    let Some(condition) =
        condition(words.trim_start_matches(|sign: char| !sign.is_alphanumeric() && sign != '`'))
    else {
        return;
    };
    for code in condition.split('`').skip(1).step_by(2).filter(|code| !code.is_empty()) {
        let is_path = !code.contains(' ') && code.contains(['/', '.', '*']);
        let is_file = code.starts_with(char::is_uppercase) && !code.contains(' ');
        if is_path || is_file { &mut entry.triggers.paths } else { &mut entry.triggers.commands }
            .push(code.to_owned());
    }
    entry.triggers.condition = Some(condition.to_owned());
}

/// The X of "when X, Y" or "Y when X".
fn condition(words: &str) -> Option<&str> {
    // Code is blanked, so that neither an `if` nor a comma in it counts. Lengths stay the same.
    let mut in_code = false;
    let blank = |letter: char| {
        in_code ^= letter == '`';
        let lower =
            letter.to_lowercase().next().filter(|lower| lower.len_utf8() == letter.len_utf8());
        if in_code { "_".repeat(letter.len_utf8()) } else { lower.unwrap_or(letter).into() }
    };
    let lower: String = words.chars().map(blank).collect();
    let opens = |opener: &&str| {
        let starts_word = |&(at, _): &(usize, &str)| !lower[..at].ends_with(char::is_alphanumeric);
        // "check if X" asks a question.
        let asks = |&(at, _): &(usize, &str)| {
            *opener == "if"
                && ["check ", "see ", "ask ", "out "].iter().any(|verb| lower[..at].ends_with(verb))
        };
        let (at, _) = lower
            .match_indices(&format!("{opener} "))
            .find(|found| starts_word(found) && !asks(found))?;
        Some((at, at + opener.len() + 1))
    };
    let Some((_, start)) = OPENERS.iter().filter_map(opens).min() else {
        return CLOSERS
            .iter()
            .filter_map(|closer| words.find(closer))
            .min()
            .map(|end| &words[..end])
            .filter(|condition| !condition.is_empty());
    };
    let ends = PROMISES
        .iter()
        .chain(&[". ", " (", " — ", " – ", " - ", " → ", " -> "])
        .filter_map(|mark| lower[start..].find(mark));
    let condition = words[start..start + ends.min().unwrap_or(words.len() - start)]
        .trim_matches([' ', '.', '*']);
    (!condition.is_empty()).then_some(condition)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_condition() {
        for (words, expected) in [
            (
                "When we touch the invoice export, add the VAT column.",
                Some("we touch the invoice export"),
            ),
            ("As soon as Redis 8 ships I'll drop the shim", Some("Redis 8 ships")),
            (
                "Drop the shim once the mobile app is rewritten.",
                Some("the mobile app is rewritten"),
            ),
            ("Before `git push a, b`, run the linter", Some("`git push a, b`")),
            ("Check if the backup works", None),
            ("修改发票导出的时候，加上税率", Some("修改发票导出")),
        ] {
            assert_eq!(condition(words), expected);
        }
    }
}
