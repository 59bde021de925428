//! Reads a transcript as a stream, from any line on.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;

use memkit_core::limits;

use crate::record::{self, Message};

/// The start of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub offset: u64,
    /// How many lines stand before it.
    pub lines: u32,
}

/// Calls `each` with every message that starts between `from` and the byte `until`, and returns
/// where the next read starts. A half-written last line is left for that read.
pub fn read(
    path: &Path,
    from: Position,
    until: u64,
    mut each: impl FnMut(Position, Message),
) -> io::Result<Position> {
    lines(path, from, until, |position, line| {
        if let Some(message) = record::message(line) {
            each(position, message);
        }
        ControlFlow::Continue(())
    })
}

pub fn message_at(path: &Path, offset: u64) -> Option<Message> {
    let mut found = None;
    read(path, Position { offset, lines: 0 }, offset + 1, |_, message| found = Some(message))
        .ok()?;
    found
}

/// Where to start so as to read the last `bytes` of a file. The cut line there is skipped as invalid.
pub(crate) fn tail(path: &Path, bytes: u64) -> Position {
    Position {
        offset: path.metadata().map_or(0, |metadata| metadata.len().saturating_sub(bytes)),
        lines: 0,
    }
}

pub(crate) fn lines(
    path: &Path,
    from: Position,
    until: u64,
    mut each: impl FnMut(Position, &[u8]) -> ControlFlow<()>,
) -> io::Result<Position> {
    if !path.is_file() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(from.offset))?;
    let mut reader = BufReader::with_capacity(
        until.saturating_sub(from.offset).clamp(8 << 10, 256 << 10) as usize,
        file,
    );
    let (mut at, mut line) = (from, Vec::new());
    while at.offset < until {
        line.clear();
        let mut length =
            reader.by_ref().take(limits::RECORD_BYTES).read_until(b'\n', &mut line)? as u64;
        let ended = line.ends_with(b"\n");
        if !ended && length == limits::RECORD_BYTES {
            length += reader.skip_until(b'\n')? as u64;
        } else if !ended && serde_json::from_slice::<serde::de::IgnoredAny>(&line).is_err()
            || each(at, &line).is_break()
        {
            break;
        }
        // A whole record may still lack its line end, which then counts the line when it comes.
        at = Position {
            offset: at.offset + length,
            lines: at.lines + u32::from(ended || length > limits::RECORD_BYTES),
        };
    }
    Ok(at)
}
