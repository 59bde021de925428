//! Reads a file of JSON lines as a stream, from any line on.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::{ControlFlow, Range};
use std::path::Path;

use memkit_core::limits;
use serde::de::DeserializeOwned;

const MIN_BUFFER_BYTES: u64 = 8 << 10;
const MAX_BUFFER_BYTES: u64 = 256 << 10;

/// The start of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub offset: u64,
    /// The number of lines before this one.
    pub lines: u32,
}

/// Calls `each` with every line that starts between `from` and the byte `until`, and returns where
/// the next read starts. A half-written last line is left for that read, and a huge one is skipped.
pub(crate) fn lines(
    path: &Path,
    from: Position,
    until: u64,
    mut each: impl FnMut(Position, &[u8]) -> ControlFlow<()>,
) -> io::Result<Position> {
    // Opening a pipe would block.
    if !path.is_file() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(from.offset))?;
    let capacity = until.saturating_sub(from.offset).clamp(MIN_BUFFER_BYTES, MAX_BUFFER_BYTES);
    let mut reader = BufReader::with_capacity(capacity as usize, file);

    let mut at = from;
    let mut line = Vec::new();
    while at.offset < until {
        line.clear();
        let mut limited = reader.by_ref().take(limits::RECORD_BYTES);
        let mut length = limited.read_until(b'\n', &mut line)? as u64;
        let has_end = line.ends_with(b"\n");

        if !has_end && length == limits::RECORD_BYTES {
            length += reader.skip_until(b'\n')? as u64;
        } else if !has_end && !is_json(&line) || each(at, &line).is_break() {
            break;
        }

        at.offset += length;
        // A whole record may still lack its line end, which then counts the line when it comes.
        at.lines += u32::from(has_end || length > limits::RECORD_BYTES);
    }
    Ok(at)
}

/// Calls `each` with the lines in the last `bytes` of a file. The first of them may be cut, and so
/// be no JSON. A file that can't be read has no lines.
pub(crate) fn last_lines(path: &Path, bytes: u64, mut each: impl FnMut(&[u8])) {
    _ = lines(path, before_end(path, bytes), u64::MAX, |_, line| {
        each(line);
        ControlFlow::Continue(())
    });
}

/// The place that lies `bytes` before the end of a file, which may be within a line.
pub(crate) fn before_end(path: &Path, bytes: u64) -> Position {
    let length = path.metadata().map_or(0, |metadata| metadata.len());
    Position { offset: length.saturating_sub(bytes), lines: 0 }
}

/// The line that starts at the byte `offset`, with its line end.
pub(crate) fn line_at(path: &Path, offset: u64) -> Option<Vec<u8>> {
    find_map(path, offset..offset + 1, |_, line| Some(line.to_vec()))
}

/// Gives `read` each line that starts within `range`, with its offset, until it returns a value.
pub(crate) fn find_map<T>(
    path: &Path,
    range: Range<u64>,
    read: impl Fn(u64, &[u8]) -> Option<T>,
) -> Option<T> {
    let mut found = None;
    _ = lines(path, Position { offset: range.start, lines: 0 }, range.end, |at, line| {
        found = read(at.offset, line);
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found
}

/// The first line of a file, as JSON.
pub(crate) fn first_record<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&line_at(path, 0)?).ok()
}

/// The byte at which `needle` last starts within `range`. It reads backwards, a little at first,
/// since what is sought is nearly always close to the end.
pub(crate) fn rfind(path: &Path, needle: &str, range: Range<u64>) -> Option<u64> {
    let mut file = File::open(path).ok()?;
    let mut block = Vec::new();
    let mut size = MIN_BUFFER_BYTES;
    let mut end = range.end;

    while end > range.start {
        let start = end.saturating_sub(size).max(range.start);
        // Blocks overlap, for a needle that lies across two.
        let length = (end + needle.len() as u64).min(range.end) - start;
        block.resize(length as usize, 0);
        file.seek(SeekFrom::Start(start)).ok()?;
        file.read_exact(&mut block).ok()?;

        if let Some(at) = memchr::memmem::rfind(&block, needle.as_bytes()) {
            return Some(start + at as u64);
        }
        end = start;
        size = (size * 2).min(MAX_BUFFER_BYTES);
    }
    None
}

fn is_json(line: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok()
}
