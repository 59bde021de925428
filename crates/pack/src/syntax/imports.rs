//! The `@path` imports with which an instruction file brings other files into a session.

use super::lines::{self, Class};

/// Emphasis and brackets, which may stand around an import: `**@AGENTS.md**`.
const AROUND: [char; 5] = ['*', '_', '~', '(', ')'];

/// The paths that `text` imports. One in a fence, a comment or backticks doesn't count.
pub fn named(text: &str) -> Vec<String> {
    let paths = at_signs(text).into_iter().filter(|&at| !text[..at].ends_with('\\'));
    paths.map(|at| path_at(text, at)).collect()
}

/// Whether `text` would import a file. `@sam` is taken for a person, and `@Makefile` is not.
pub(crate) fn has_any(text: &str) -> bool {
    named(text).iter().any(|path| may_be_file(path))
}

/// `text` with a backslash before each import, so that it is only text. [`restored`] takes it off.
pub fn escaped(text: &str) -> String {
    rewritten(text, |before| format!("{before}\\"))
}

pub fn restored(text: &str) -> String {
    rewritten(text, |before| before.strip_suffix('\\').unwrap_or(before).to_owned())
}

/// `text`, with what stands before each import, escaped or not, put through `change`.
fn rewritten(text: &str, change: fn(&str) -> String) -> String {
    let mut edited = String::new();
    let mut done = 0;
    for at in at_signs(text).into_iter().filter(|&at| may_be_file(&path_at(text, at))) {
        edited += &change(&text[done..at]);
        done = at;
    }
    edited + &text[done..]
}

/// The place of each `@` that starts a word of prose, backslashes before it aside.
fn at_signs(text: &str) -> Vec<usize> {
    let may_precede = |ch: char| ch.is_whitespace() || AROUND.contains(&ch) || "`[>|".contains(ch);
    let mut places = Vec::new();
    for line in lines::scan(text) {
        if matches!(line.class, Class::Fenced | Class::Hidden) || !line.text.contains('@') {
            continue;
        }
        let whole = &text[line.start..line.end];
        // A backtick with no partner starts no code.
        let last_tick = whole.rfind('`').unwrap_or(0);
        let mut is_code = false;
        for (at, mark) in whole.match_indices(['`', '@']) {
            let before = whole[..at].trim_end_matches('\\').chars().next_back();
            if mark == "`" {
                is_code = !is_code && at < last_tick;
            } else if !is_code && before.is_none_or(may_precede) {
                places.push(line.start + at);
            }
        }
    }
    places
}

/// In `@my\ notes/a.md` the space belongs to the path.
fn path_at(text: &str, at: usize) -> String {
    const MAX_PATH_BYTES: usize = 1000;
    let rest = &text[at + 1..text.floor_char_boundary(at + MAX_PATH_BYTES)];
    let ends =
        |&(at, letter): &(usize, char)| letter.is_whitespace() && !rest[..at].ends_with('\\');
    let end = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
    rest[..end].trim_end_matches(AROUND).replace("\\ ", " ")
}

fn may_be_file(path: &str) -> bool {
    let path = path.trim_end_matches(['.', ',', ':', ';']);
    path.contains(['/', '.'])
        || path.ends_with("file")
        || path.chars().filter(char::is_ascii_uppercase).count() > 2
}

/// The word that imports `path`.
pub fn word(path: &str) -> String {
    format!("@{}", path.replace(' ', "\\ "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_imports_in_prose_only() {
        for (text, expected) in [
            ("@a.md\nSee @docs/b.md too", &["a.md", "docs/b.md"][..]),
            (&word("my notes/a.md"), &["my notes/a.md"]),
            ("`@a.md` sam@example.com", &[]),
            ("```\n@a.md\n```\n<!-- @b.md -->", &[]),
        ] {
            assert_eq!(named(text), expected, "{text}");
        }
    }
}
