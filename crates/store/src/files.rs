//! Reads Markdown files into the cache.

use std::path::Path;
use std::time::UNIX_EPOCH;

use memkit_core::{disk, hash};
use memkit_pack::format::{self, Format};
use memkit_pack::scan::File;

use crate::cache::{Builder, Cache, Index};
use crate::freshness::{self, Indexed, Input, Stamp, UNREADABLE};
use crate::pieces::{LongDiary, Piece};
use crate::{documents, finished};

/// What one record is made from.
enum Unit<'a> {
    File(&'a File),
    Piece(&'a LongDiary<'a>, &'a Piece),
}

/// The index of `files` as they are now. Where a long diary is cut is kept in the folder `cuts`.
pub(crate) fn refresh(cache: Cache, files: &[File], cuts: &Path) -> Index {
    let mut units = Vec::with_capacity(files.len());
    let mut diaries = Vec::new();
    for file in files {
        match LongDiary::of(file, cuts) {
            Some(diary) => diaries.push(diary),
            None => units.push(Unit::File(file)),
        }
    }
    for diary in &diaries {
        units.extend(diary.pieces.iter().map(|piece| Unit::Piece(diary, piece)));
    }

    let mut index = freshness::refresh(cache, &units);
    let pieces = diaries.iter().flat_map(|diary| &diary.pieces);
    index.place_pieces(pieces.map(|piece| (piece.key, piece.lines_before)).collect());
    index
}

impl Input for Unit<'_> {
    fn key(&self) -> u64 {
        match self {
            Self::File(file) => file.key(),
            Self::Piece(_, piece) => piece.key,
        }
    }

    fn stamp(&self) -> Stamp {
        match self {
            Self::File(file) => file.stamp,
            // A piece is known by its content, so there is nothing to settle.
            Self::Piece(_, piece) => {
                Stamp { digest: piece.key, changed: UNIX_EPOCH, bytes: piece.span.len() as u64 }
            }
        }
    }

    fn content(&self) -> u64 {
        match self {
            Self::File(file) => file.bytes().map_or(UNREADABLE, hash),
            Self::Piece(_, piece) => piece.digest,
        }
    }

    fn index(&self, builder: &mut Builder) -> Indexed {
        let unread = |problems| Indexed { content: UNREADABLE, problems };
        match self {
            Self::File(file) => match file.bytes() {
                Ok(bytes) => index_bytes(file, &bytes, builder),
                Err(problem) => unread(vec![problem]),
            },
            Self::Piece(diary, piece) => match diary.bytes_of(piece) {
                Some(bytes) => index_bytes(diary.file, bytes, builder),
                None => unread(Vec::new()),
            },
        }
    }
}

fn index_bytes(file: &File, bytes: &[u8], builder: &mut Builder) -> Indexed {
    let content = hash(bytes);
    let path = file.shown();
    let decoded = match disk::decode_text(bytes, &path) {
        Ok(decoded) => decoded,
        Err(problem) => return Indexed { content, problems: vec![problem] },
    };

    let mut parsed = format::parse_masked(file.format, &path, &decoded.text);
    if let Format::Finished(_) = file.format {
        finished::add_items(builder, parsed.items);
        return Indexed { content, problems: Vec::new() };
    }
    parsed.problems.extend(decoded.damage);
    documents::add_items(builder, parsed.items, file.source());
    Indexed { content, problems: parsed.problems }
}
