//! The named values of an entry, and how they are read from and written to a list item:
//! `(paths: src/**; owner: Sam)` at the end of its line, or `- owner: Sam` under it.

use memkit_core::{Entry, Kind, Problem, Status, dates};

use crate::blocks;

/// Each field's name, then the other words that people use for it.
const KEYS: [&[&str]; 13] = [
    &["paths", "path"],
    &["commands", "command"],
    &["keywords", "keyword"],
    &["cues", "cue", "aliases", "alias", "tags", "tag"],
    &["guard"],
    &["due", "due date", "deadline"],
    &["owner", "who", "assignee"],
    &["done", "closed"],
    &["date", "added"],
    &["status"],
    &["type"],
    &["weight"],
    &["superseded by", "replaced by"],
];

/// Labels that belong to an entry but stay part of its text.
const PROSE: [&str; 9] = [
    "why",
    "reason",
    "because",
    "rationale",
    "how to apply",
    "decision",
    "blocked by",
    "unblocked by",
    "unblocks",
];

/// The field that `word` names.
pub(crate) fn key(word: &str) -> Option<&'static str> {
    let word = word
        .get(..word.len().min(24))?
        .trim_matches(['*', '_', ' '])
        .to_lowercase()
        .replace(['_', '-'], " ");
    KEYS.iter().find(|names| names.contains(&word.as_str())).map(|names| names[0])
}

fn label(line: &str) -> Option<(&str, &str)> {
    let (word, value) = blocks::bullet(line.trim()).unwrap_or(line.trim()).split_once(':')?;
    Some((
        word,
        value
            .strip_prefix("**")
            .filter(|_| word.starts_with("**") && !word.ends_with("**"))
            .unwrap_or(value)
            .trim(),
    ))
}

/// Whether `line` opens with a field's name, or with a label such as `**Why:**`.
pub(crate) fn is_label(line: &str) -> bool {
    label(line).is_some_and(|(word, _)| {
        key(word).is_some_and(|key| key != "done")
            || PROSE.iter().any(|prose| word.trim_matches('*').eq_ignore_ascii_case(prose))
    })
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fields(pub Vec<(&'static str, Vec<String>)>);

impl Fields {
    /// Takes the fields out of an item's text, and returns the rest.
    pub(crate) fn extract(&mut self, text: &str) -> String {
        let mut lines = text.split('\n');
        let mut kept = vec![self.peel(lines.next().unwrap_or(""))];
        for line in lines {
            match label(line)
                .and_then(|(word, value)| Some((key(word)?, value)))
                .filter(|(_, value)| !value.is_empty())
            {
                Some((key, value)) => {
                    let value = self.peel(value);
                    self.push(key, &value);
                }
                None => kept.push(self.peel(line)),
            }
        }
        kept.join("\n").trim().to_owned()
    }

    /// Takes the groups of fields, and any comment, off the end of one line.
    pub(crate) fn peel(&mut self, line: &str) -> String {
        let (mut rest, mut unknown, mut tail) = (line, Vec::new(), "");
        loop {
            let trimmed = rest.trim_end();
            if let Some(at) = trimmed.rfind("<!--").filter(|_| trimmed.ends_with("-->")) {
                if let Some(day) = trimmed[at + 4..trimmed.len() - 3.min(trimmed.len() - at - 4)]
                    .trim()
                    .strip_prefix("added ")
                {
                    self.push("date", day);
                }
                rest = trimmed[..at].trim_end();
            } else if let Some((at, parts)) = trimmed
                .rfind(')')
                .filter(|&end| tail.is_empty() || end + 1 == trimmed.len())
                .and_then(|end| last_group(&trimmed[..=end]))
            {
                // People add a word or a sign behind the fields.
                tail = if tail.is_empty() {
                    trimmed.rsplit(')').next().unwrap_or("").trim_start_matches('.')
                } else {
                    tail
                };
                for part in parts {
                    match part.split_once(':').and_then(|(word, value)| Some((key(word)?, value))) {
                        Some((key, value)) => self.push(key, value),
                        None => unknown.push(part.trim()),
                    }
                }
                rest = trimmed[..at].trim_end();
            } else {
                return if unknown.is_empty() {
                    [rest, tail].concat()
                } else {
                    format!("{rest} ({}){tail}", unknown.join("; "))
                };
            }
        }
    }

    fn push(&mut self, key: &'static str, value: &str) {
        self.0.push((
            key,
            if key.ends_with('s') && key != "status" { list(value) } else { vec![unquote(value)] },
        ));
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|field| field.0 == key)
            .and_then(|field| field.1.first())
            .map(String::as_str)
    }

    /// Puts the fields into `entry`, and reports those that can't be read.
    pub(crate) fn apply(&self, entry: &mut Entry, problems: &mut Vec<Problem>) {
        for (key, values) in &self.0 {
            let Some(value) = values.first().filter(|value| !value.is_empty()) else { continue };
            let (source, line) = (entry.id.path.clone(), entry.id.line());
            let mut report = |cause: &str, remedy: &str| {
                problems.push(Problem::new(
                    &source,
                    line,
                    format!("`{key}: {value}` {cause}"),
                    remedy,
                ))
            };
            let found = matches!(*key, "date" | "due").then(|| dates::find(value)).flatten();
            let cause = if found.as_ref().is_some_and(|found| found.date == dates::Date::Ambiguous)
            {
                "could be two dates"
            } else {
                "is not a full date"
            };
            match *key {
                "paths" => entry.triggers.paths.extend(values.iter().cloned()),
                "commands" => entry.triggers.commands.extend(values.iter().cloned()),
                "keywords" => entry.triggers.keywords.extend(values.iter().cloned()),
                "cues" => entry.cues.extend(values.iter().cloned()),
                "owner" => entry.owner = Some(value.clone()),
                "type" => entry.note_type = value.to_lowercase().parse().ok(),
                "superseded by" => entry.superseded_by = Some(value.clone()),
                "guard" => match value.parse() {
                    Ok(guard) => entry.triggers.guard = Some(guard),
                    Err(_) => {
                        report("is not a guard, so nothing is guarded", "write once, ask or deny")
                    }
                },
                "due" => match found.as_ref().and_then(dates::Found::day) {
                    Some(day) => entry.triggers.due = Some(day),
                    None => report(&format!("{cause}, so it never fires"), dates::REMEDY),
                },
                "date" => {
                    entry.date = Some(
                        found.as_ref().map_or_else(|| value.clone(), |found| found.shown(value)),
                    );
                    if found.is_none_or(|found| found.date == dates::Date::Ambiguous) {
                        report(cause, dates::REMEDY);
                    }
                }
                _ => {}
            }
        }
        let status = self.get("status").unwrap_or("").to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| status.starts_with(word));
        if entry.kind == Kind::Waiting {
            let done = self.get("done").is_some_and(|value| !["no", "false"].contains(&value))
                || says(&["done", "closed", "resolved", "complete", "✅", "✓"]);
            entry.status = if done { Status::Done } else { entry.status };
        } else if entry.superseded_by.is_some()
            || says(&["superseded", "reversed", "replaced", "deprecated", "obsolete", "rejected"])
        {
            entry.status = Status::Superseded;
        } else if says(&["provisional", "tentative"]) {
            entry.status = Status::Provisional;
        } else if says(&["final"]) {
            entry.status = Status::Final;
        }
    }
}

/// The start and the parts of the `(…)` that ends `line`, if one of the parts is a field.
fn last_group(line: &str) -> Option<(usize, Vec<&str>)> {
    // Far more than any list of fields, and it bounds the work on a line full of brackets.
    const OPENINGS: usize = 40;
    let inner = line.strip_suffix(')')?;
    let is_field = |part: &str| part.split_once(':').is_some_and(|(word, _)| key(word).is_some());
    inner.rmatch_indices('(').take(OPENINGS).find_map(|(at, _)| {
        let parts = split_outside(&inner[at + 1..], |rest| {
            rest.starts_with(';') || rest.strip_prefix(',').is_some_and(is_field)
        })?;
        (parts.iter().any(|part| is_field(part))
            && (at == 0 || inner[..at].ends_with([' ', ')', '.'])))
        .then_some((at, parts))
    })
}

/// Splits at each one-byte sign that `cuts` accepts, outside quotes and brackets. `None` if those
/// don't balance.
fn split_outside(text: &str, cuts: impl Fn(&str) -> bool) -> Option<Vec<&str>> {
    let (mut parts, mut start, mut depth, mut quote, mut escaped) =
        (Vec::new(), 0, 0usize, None, false);
    for (at, sign) in text.char_indices() {
        match (quote, sign) {
            _ if std::mem::take(&mut escaped) => {}
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = quote.filter(|_| sign != open),
            (None, '"' | '`') => quote = Some(sign),
            (None, '\'') if text[start..at].trim().is_empty() => quote = Some(sign),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.checked_sub(1)?,
            (None, ';' | ',') if depth == 0 && cuts(&text[at..]) => {
                parts.push(&text[std::mem::replace(&mut start, at + 1)..at])
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    (depth == 0 && quote.is_none()).then_some(parts)
}

/// The values of `a, "b, c"` or `[a, b]`.
pub(crate) fn list(value: &str) -> Vec<String> {
    let value = value.trim();
    let inner = value
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']').or(rest.rsplit_once("] ").map(|parts| parts.0)))
        .unwrap_or(value);
    let parts = split_outside(inner, |rest| rest.starts_with(','))
        .unwrap_or_else(|| inner.split(',').collect());
    parts.into_iter().map(unquote).filter(|value| !value.is_empty()).collect()
}

pub(crate) fn unquote(value: &str) -> String {
    let value = value.replace('\u{a0}', " ");
    let value = value.trim();
    let between = |&(open, close): &(char, char)| {
        value
            .strip_prefix(open)?
            .strip_suffix(close)
            .filter(|inner| !inner.replace("''", "").contains(close))
    };
    let plain = || {
        [('"', '"'), ('`', '`'), ('\'', '\''), ('“', '”')]
            .iter()
            .find_map(between)
            .map_or_else(|| value.to_owned(), |inner| inner.replace("''", "'"))
    };
    value.starts_with('"').then(|| serde_json::from_str(value).ok()).flatten().unwrap_or_else(plain)
}

/// `text` as a JSON string, which is valid YAML too, with nothing in it that reads as markup or as
/// one of the client's `@` imports.
pub(crate) fn quote(text: &str) -> String {
    let json = serde_json::Value::from(text)
        .to_string()
        .replace("<!--", "\\u003c!--")
        .replace(" @", " \\u0040");
    json.chars()
        .map(|sign| {
            if sign.is_control()
                || matches!(
                    sign,
                    '\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
                )
            {
                format!("\\u{:04x}", sign as u32)
            } else {
                sign.into()
            }
        })
        .collect()
}

/// ` (key: value; key: one, two)`, or nothing where there are no values.
pub(crate) fn group(fields: &[(&str, Vec<String>)]) -> String {
    let value = |value: &String| {
        let plain = value.trim() == value
            && !value
                .contains(|sign: char| sign.is_control() || ";,:()[]{}\"'`<@|“".contains(sign));
        if plain { value.clone() } else { quote(value) }
    };
    let parts = fields.iter().filter(|field| !field.1.is_empty()).map(|(key, values)| {
        format!("{key}: {}", values.iter().map(value).collect::<Vec<_>>().join(", "))
    });
    let parts = parts.collect::<Vec<_>>().join("; ");
    if parts.is_empty() { parts } else { format!(" ({parts})") }
}
