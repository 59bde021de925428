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

/// What one record of the cache is made from.
enum FileInput<'a> {
    /// A whole file. A document under `sources` comes with the file that holds its cues, if any.
    File(&'a File, Option<&'a CuesFile<'a>>),
    Piece(&'a LongDiary<'a>, &'a Piece),
}

/// The file with the cues of the project's documents. It is read lazily, when a document is.
struct CuesFile<'a> {
    file: &'a File,
    digest: OnceLock<u64>,
    cues: OnceLock<Cues>,
}

impl CuesFile<'_> {
    /// The part that this file adds to a document's digest, rotated so that the two can't cancel
    /// out.
    fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| hash(self.file.text_or_empty()).rotate_left(1))
    }

    fn cues(&self) -> &Cues {
        self.cues.get_or_init(|| Cues::parse(&self.file.shown(), &self.file.text_or_empty()))
    }
}

/// The up-to-date index of `files`. The folder `cuts` caches where long diaries are split.
pub(crate) fn refresh(cache: Cache, files: &[File], cuts: &Path) -> Index {
    let mut inputs = Vec::with_capacity(files.len());
    let mut diaries = Vec::new();
    let cues = files.iter().find(|file| file.format == Format::Cues);
    let cues = cues.map(|file| CuesFile { file, digest: OnceLock::new(), cues: OnceLock::new() });
    for file in files {
        if let Some(diary) = LongDiary::of(file, cuts) {
            diaries.push(diary);
        } else if file.source() == SourceId::Documents {
            inputs.push(FileInput::File(file, cues.as_ref()));
        } else {
            inputs.push(FileInput::File(file, None));
        }
    }
    for diary in &diaries {
        inputs.extend(diary.pieces.iter().map(|piece| FileInput::Piece(diary, piece)));
    }

    let mut index = freshness::refresh(cache, &inputs);
    let pieces = diaries.iter().flat_map(|diary| &diary.pieces);
    index.set_line_offsets(pieces.map(|piece| (piece.key, piece.lines_before)).collect());
    index
}

impl Input for FileInput<'_> {
    fn key(&self) -> u64 {
        match self {
            Self::File(file, _) => file.key(),
            Self::Piece(_, piece) => piece.key,
        }
    }

    fn stamp(&self) -> Stamp {
        match self {
            Self::File(file, None) => file.stamp,
            Self::File(file, Some(cues)) => Stamp {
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
            Self::File(file, cues) => {
                file.bytes().map_or(UNREADABLE, |bytes| digest(&bytes, *cues))
            }
            Self::Piece(_, piece) => piece.digest,
        }
    }

    fn index(&self, builder: &mut Builder) -> Indexed {
        let unreadable = |problems| Indexed { content: UNREADABLE, problems };
        match self {
            Self::File(file, cues) => match file.bytes() {
                Ok(bytes) => index_bytes(file, &bytes, *cues, builder),
                Err(problem) => unreadable(vec![problem]),
            },
            Self::Piece(diary, piece) => match diary.bytes_of(piece) {
                Some(bytes) => index_bytes(diary.file, bytes, None, builder),
                None => unreadable(Vec::new()),
            },
        }
    }
}

fn digest(bytes: &[u8], cues: Option<&CuesFile>) -> u64 {
    hash(bytes) ^ cues.map_or(0, CuesFile::digest)
}

fn index_bytes(
    file: &File,
    bytes: &[u8],
    cues: Option<&CuesFile>,
    builder: &mut Builder,
) -> Indexed {
    // Taken before the cues are read, so that an edit in between leaves the record stale.
    let content = digest(bytes, cues);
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
        cues.cues().apply(&mut parsed.items);
    }
    parsed.problems.extend(decoded.damage);
    documents::add_items(builder, parsed.items, file.source());
    Indexed { content, problems: parsed.problems }
}
