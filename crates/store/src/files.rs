//! Reads Markdown files into the cache.

use std::path::Path;
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;

use memkit_core::{SourceId, disk, hash};
use memkit_pack::format::cues::Cues;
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
    /// A document of the project, and the file that adds to its entries.
    Tended(&'a File, &'a CuesFile<'a>),
}

/// It is read once, and only if a document is.
struct CuesFile<'a> {
    file: &'a File,
    digest: OnceLock<u64>,
    cues: OnceLock<Cues>,
}

impl CuesFile<'_> {
    /// What it adds to the digest of a document. It is turned, so that the two can't cancel out.
    fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| hash(self.file.text_or_empty()).rotate_left(1))
    }

    fn cues(&self) -> &Cues {
        self.cues.get_or_init(|| Cues::parse(&self.file.shown(), &self.file.text_or_empty()))
    }
}

/// The index of `files` as they are now. Where a long diary is cut is kept in the folder `cuts`.
pub(crate) fn refresh(cache: Cache, files: &[File], cuts: &Path) -> Index {
    let mut units = Vec::with_capacity(files.len());
    let mut diaries = Vec::new();
    let cues = files.iter().find(|file| file.format == Format::Cues);
    let cues = cues.map(|file| CuesFile { file, digest: OnceLock::new(), cues: OnceLock::new() });
    for file in files {
        match (LongDiary::of(file, cuts), &cues) {
            (Some(diary), _) => diaries.push(diary),
            (None, Some(cues)) if file.source() == SourceId::Documents => {
                units.push(Unit::Tended(file, cues));
            }
            (None, _) => units.push(Unit::File(file)),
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
            Self::File(file) | Self::Tended(file, _) => file.key(),
            Self::Piece(_, piece) => piece.key,
        }
    }

    fn stamp(&self) -> Stamp {
        match self {
            Self::File(file) => file.stamp,
            Self::Tended(file, cues) => Stamp {
                digest: file.stamp.digest ^ cues.file.stamp.digest.rotate_left(1),
                changed: file.stamp.changed.max(cues.file.stamp.changed),
                bytes: file.stamp.bytes,
            },
            // A piece is known by its content, so there is nothing to settle.
            Self::Piece(_, piece) => {
                Stamp { digest: piece.key, changed: UNIX_EPOCH, bytes: piece.span.len() as u64 }
            }
        }
    }

    fn content(&self) -> u64 {
        match self {
            Self::File(file) => file.bytes().map_or(UNREADABLE, hash),
            Self::Tended(file, cues) => {
                file.bytes().map_or(UNREADABLE, |bytes| hash(bytes) ^ cues.digest())
            }
            Self::Piece(_, piece) => piece.digest,
        }
    }

    fn index(&self, builder: &mut Builder) -> Indexed {
        let unread = |problems| Indexed { content: UNREADABLE, problems };
        match self {
            Self::File(file) => match file.bytes() {
                Ok(bytes) => index_bytes(file, &bytes, None, builder),
                Err(problem) => unread(vec![problem]),
            },
            Self::Tended(file, cues) => match file.bytes() {
                Ok(bytes) => {
                    // The digest is taken first, so that it is never newer than what it stands for.
                    let added = cues.digest();
                    let indexed = index_bytes(file, &bytes, Some(cues.cues()), builder);
                    Indexed { content: indexed.content ^ added, ..indexed }
                }
                Err(problem) => unread(vec![problem]),
            },
            Self::Piece(diary, piece) => match diary.bytes_of(piece) {
                Some(bytes) => index_bytes(diary.file, bytes, None, builder),
                None => unread(Vec::new()),
            },
        }
    }
}

fn index_bytes(file: &File, bytes: &[u8], cues: Option<&Cues>, builder: &mut Builder) -> Indexed {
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
    if let Some(cues) = cues {
        cues.apply(&mut parsed.items);
    }
    parsed.problems.extend(decoded.damage);
    documents::add_items(builder, parsed.items, file.source());
    Indexed { content, problems: parsed.problems }
}
