//! Text on its way in and out: reading files as people save them, cutting, and keeping it inert.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::Problem;

/// The remedy for a file in an encoding that we can't read.
pub const ENCODING_REMEDY: &str = "save it as UTF-8";

/// Reads a regular file of at most `limit` bytes. A pipe is never opened, since that would block.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The problem to report when [`read_bytes`] fails on the file shown as `name`.
pub fn read_problem(name: &str, error: &io::Error) -> Problem {
    let remedy = match error.kind() {
        io::ErrorKind::FileTooLarge => "split it, or move its older part to the archive",
        io::ErrorKind::NotFound => "check the path",
        _ => "make it a readable text file, or move it away",
    };
    Problem::unreadable(name, format!("can't be read: {error}"), remedy)
}

/// Reads a file that must be text throughout. Problems call it `name`.
pub fn read(path: &Path, name: &str, limit: u64) -> Result<String, Problem> {
    let bytes = read_bytes(path, limit).map_err(|error| read_problem(name, &error))?;
    decode_whole(&bytes, name)
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, with `\n` for every line end.
/// Also says whether any byte had to be replaced.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, replaced) = encoding_rs::UTF_8.decode(bytes);
    (unix_lines(&text).into_owned(), replaced)
}

/// Like [`decode`], but refuses bytes that aren't text.
pub fn decode_whole(bytes: &[u8], name: &str) -> Result<String, Problem> {
    let (text, replaced) = decode(bytes);
    encoding_problem(&text, replaced, name).map_or(Ok(text), Err)
}

/// What is wrong with the result of [`decode`], if anything. A binary file hides memory; a few
/// replaced letters don't.
pub fn encoding_problem(text: &str, replaced: bool, name: &str) -> Option<Problem> {
    if text.contains('\0') {
        return Some(Problem::unreadable(
            name,
            "is binary, or UTF-16 with no byte-order mark",
            ENCODING_REMEDY,
        ));
    }
    let at = replaced.then(|| text.find('\u{fffd}'))??;
    Some(Problem::new(
        name,
        line_at(text, at),
        "has bytes that are not valid UTF-8",
        ENCODING_REMEDY,
    ))
}

pub fn unix_lines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// The number of the line that holds byte `at`.
pub fn line_at(text: &str, at: usize) -> usize {
    text.as_bytes()[..at.min(text.len())].iter().filter(|&&byte| byte == b'\n').count() + 1
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The length in UTF-16 units, which is how the client counts.
pub fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// At most `limit` units of `text`, cut between words where it can be, and ending in `…` if cut.
pub fn clip(text: &str, limit: usize) -> String {
    let (mut used, mut end) = (0, 0);
    for (at, letter) in text.char_indices() {
        used += letter.len_utf16();
        if used > limit {
            let head = &text[..end];
            let end =
                head.rfind(char::is_whitespace).filter(|&space| space > end * 2 / 3).unwrap_or(end);
            return if limit == 0 {
                String::new()
            } else {
                format!("{}…", head[..end].trim_end())
            };
        }
        if used < limit {
            end = at + letter.len_utf8();
        }
    }
    text.to_owned()
}

/// The first line that says something, cut to serve as a title or a summary.
pub fn headline(text: &str, limit: usize) -> String {
    let mut lines = text.lines().map(|line| line.trim_start_matches(['#', ' ', '\t']).trim_end());
    clip(lines.find(|line| line.chars().any(char::is_alphanumeric)).unwrap_or(text.trim()), limit)
}

/// Drops what would steer a terminal or hide text from a reader: control characters, direction
/// overrides and invisible tag characters.
pub fn inert(text: &str) -> Cow<'_, str> {
    let active = |letter: char| {
        letter.is_control() && !matches!(letter, '\n' | '\t')
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    if text.contains(active) { text.replace(active, "").into() } else { text.into() }
}

/// "1 note", "2 notes", "2 entries".
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix("ry") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ries"),
        None => format!("{number} {noun}s"),
    }
}

/// A rough count of model tokens: four ASCII characters each, or one of any other kind.
pub fn tokens(text: &str) -> usize {
    text.chars().map(|letter| if letter.is_ascii() { 1 } else { 4 }).sum::<usize>().div_ceil(4)
}

/// The lower-case words of `text`, with one space between and around them, so that a phrase can be
/// found with `contains(" two words ")`.
pub fn spaced_words(text: &str) -> String {
    let plain = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<&str> = plain
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    format!(" {} ", words.join(" "))
}
