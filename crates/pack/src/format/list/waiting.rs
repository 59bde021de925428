//! What an open item's own words say about who owns it and when it should come up.

use chrono::NaiveDate;
use memkit_core::dates::{self, Date, Found, Order};
use memkit_core::{Entry, ListKey, Problem, When, text};

use super::condition::condition;

/// Words before a date that make it the day to act: `by 1 March 2027`, but not `since 1 March`.
const DATE_WORDS: [&str; 11] =
    ["on", "after", "by", "from", "due", "before", "until", "in", "am", "ab", "le"];

/// Adds to `entry` the owner, the due date, the condition, and the paths and commands in `words`.
/// An owner or a due date that it has already stays.
pub(super) fn infer(words: &str, order: Order, entry: &mut Entry, problems: &mut Vec<Problem>) {
    let mut words = text::one_line(words);
    // Only ASCII is changed, so offsets are the same in both strings.
    let lower = words.to_ascii_lowercase();

    if entry.owner.is_none() {
        entry.owner = owner(&words, &lower).map(str::to_owned);
    }

    if let Some((start, date)) = find_deadline(&words, &lower, order) {
        if entry.when.due.is_none() {
            set_due(&date, &words, entry, problems);
        }
        // `after 1 March 2027` is no condition.
        words.replace_range(start..date.range.end, "");
    }

    let words = words.trim_start_matches(|ch: char| !ch.is_alphanumeric() && ch != '`');
    if let Some(condition) = condition(words) {
        add_code_triggers(condition, &mut entry.when);
        entry.when.condition = Some(condition.to_owned());
    }
}

/// The `Sam` of `Call the bank. **Owner:** Sam, this week`.
fn owner<'a>(words: &'a str, lower: &str) -> Option<&'a str> {
    const LABEL: &str = "owner:";
    let rest = &words[lower.find(LABEL)? + LABEL.len()..];
    let name = rest.split([',', ';', ')', '.']).next()?.trim_matches([' ', '*']);
    (!name.is_empty()).then_some(name)
}

/// The first date that follows one of the [`DATE_WORDS`], and the offset of that word.
fn find_deadline(words: &str, lower: &str, order: Order) -> Option<(usize, Found)> {
    for date in order.all(words) {
        let before = &lower[..date.range.start];
        let word = last_word(before);
        if DATE_WORDS.contains(&word) {
            return Some((before.rfind(word)?, date));
        }
    }
    None
}

/// `due` for `call (due: `, and `on` for `call on the `.
fn last_word(text: &str) -> &str {
    let text = text.trim_end_matches([' ', ':']).trim_end_matches(" the");
    text.rsplit([' ', '(']).next().unwrap_or("")
}

fn set_due(found: &Found, words: &str, entry: &mut Entry, problems: &mut Vec<Problem>) {
    let day = match found.date {
        // `in March 2027` comes up on the first.
        Date::Month { year, month } => NaiveDate::from_ymd_opt(year, month, 1),
        _ => found.day(),
    };
    let Some(day) = day else {
        let cause =
            if found.date == Date::Ambiguous { "could be two dates" } else { "has no year" };
        let message = format!("`{}` {cause}, so it never comes up", found.shown(words));
        problems.push(Problem::at(&entry.id, message, dates::REMEDY));
        return;
    };

    // `Pay by 1 May` is overdue if that day has passed, but `the invoice from 1 May` is just old.
    let may_tell_of_past = matches!(last_word(&words[..found.range.start]), "from" | "in");
    if !may_tell_of_past || entry.day().is_none_or(|added| day >= added) {
        entry.when.due = Some(day);
    }
}

/// Code in a condition is a trigger: ``when we touch `src/a.rs` ``, ``before `git push` ``.
fn add_code_triggers(condition: &str, triggers: &mut When) {
    let between_backticks = condition.split('`').skip(1).step_by(2);
    for code in between_backticks.filter(|code| !code.is_empty()) {
        let key = if is_path(code) { ListKey::Paths } else { ListKey::Commands };
        triggers[key].push(code.to_owned());
    }
}

/// `src/a`, `*.sql` and `Makefile` are paths; `make` and `cat a.txt` are commands.
fn is_path(code: &str) -> bool {
    !code.contains(' ') && (code.contains(['/', '.', '*']) || code.starts_with(char::is_uppercase))
}
