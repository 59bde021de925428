//! A long diary is indexed in pieces, so that a new entry costs one piece and not the whole file.
//!
//! The list of pieces is cached with the file's stamp. While the stamp is unchanged, the file isn't
//! read.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use memkit_core::hash;
use memkit_pack::format::{Format, diary};
use memkit_pack::scan::File;
use serde::{Deserialize, Serialize};

use crate::cache;
use crate::freshness::SETTLE_TIME;

/// A shorter diary is read whole.
const LONG_BYTES: u64 = 2 << 20;

pub(crate) struct LongDiary<'a> {
    pub file: &'a File,
    pub pieces: Vec<Piece>,
    bytes: OnceLock<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Piece {
    /// Identifies the piece, and stays the same when it moves within the file.
    pub key: u64,
    pub digest: u64,
    pub span: Range<usize>,
    pub lines_before: usize,
}

impl<'a> LongDiary<'a> {
    /// Splits `file` into pieces. `None` if it isn't a long diary, or can't be read.
    pub(crate) fn of(file: &'a File, folder: &Path) -> Option<Self> {
        if file.format != Format::Diary || file.stamp.bytes < LONG_BYTES {
            return None;
        }
        let list = folder.join(format!("{:016x}", file.key()));
        if let Some((stamp, pieces)) = cache::load_value::<(u64, Vec<Piece>)>(&list)
            && stamp == file.stamp.digest
        {
            return Some(Self { file, pieces, bytes: OnceLock::new() });
        }

        let is_settled = file.stamp.changed + SETTLE_TIME <= SystemTime::now();
        let bytes = file.bytes().ok()?;
        let pieces = cut(file, &bytes);
        if is_settled {
            cache::save_value(&list, &(file.stamp.digest, &pieces));
        }
        Some(Self { file, pieces, bytes: OnceLock::from(bytes) })
    }

    /// `None` if the file has changed since it was cut.
    pub(crate) fn bytes_of(&self, piece: &Piece) -> Option<&[u8]> {
        let all = self.bytes.get_or_init(|| self.file.bytes().unwrap_or_default());
        all.get(piece.span.clone()).filter(|bytes| hash(bytes) == piece.digest)
    }
}

fn cut(file: &File, bytes: &[u8]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut copies: HashMap<u64, u64> = HashMap::new();
    let (mut start, mut lines_before) = (0, 0);
    for end in diary::cuts(bytes).into_iter().chain([bytes.len()]) {
        let text = &bytes[start..end];
        let digest = hash(text);
        let copy = copies.entry(digest).and_modify(|count| *count += 1).or_default();
        let key = hash([file.key(), digest, *copy].map(u64::to_le_bytes).as_flattened());
        pieces.push(Piece { key, digest, span: start..end, lines_before });
        lines_before += memchr::memchr_iter(b'\n', text).count();
        start = end;
    }
    pieces
}
