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
use crate::tended::TendedFile;
use crate::{documents, finished};

/// What one record of the cache is made from.
enum FileInput<'a> {
    File(&'a File, Additions<'a>),
    Piece(&'a LongDiary<'a>, &'a Piece),
}

/// The other files that say when a file's entries apply.
#[derive(Clone, Copy, Default)]
struct Additions<'a> {
    /// For a document under `sources`.
    cues: Option<&'a CuesFile<'a>>,
    /// For a file that it has lines for, with the digest of those.
    tended: Option<(&'a TendedFile<'a>, u64)>,
}

impl Additions<'_> {
    /// The digest of a file with these `bytes`.
    fn digest(self, bytes: &[u8]) -> u64 {
        hash(bytes) ^ self.cues.map_or(0, CuesFile::digest) ^ self.tended_digest()
    }

    fn tended_digest(self) -> u64 {
        self.tended.map_or(0, |(_, digest)| digest)
    }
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

/// The up-to-date index of `files`. The folder `cuts` caches where long diaries are split, and
/// which files are tended.
pub(crate) fn refresh(cache: Cache, files: &[File], cuts: &Path) -> Index {
    let mut inputs = Vec::with_capacity(files.len());
    let mut diaries = Vec::new();
    let cues = files.iter().find(|file| file.format == Format::Cues);
    let cues = cues.map(|file| CuesFile { file, digest: OnceLock::new(), cues: OnceLock::new() });
    let tended = files.iter().find(|file| file.format == Format::Tended);
    let tended = tended.map(|file| TendedFile::of(file, cuts));
    for file in files {
        if let Some(diary) = LongDiary::of(file, cuts) {
            diaries.push(diary);
        } else {
            let cues = cues.as_ref().filter(|_| file.source() == SourceId::Documents);
            let tended = tended.as_ref().and_then(|it| Some((it, it.digest_for(file)?)));
            inputs.push(FileInput::File(file, Additions { cues, tended }));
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
            Self::File(file, additions) => {
                let mut stamp = file.stamp;
                stamp.digest ^= additions.tended_digest();
                if let Some(cues) = additions.cues {
                    stamp.digest ^= cues.file.stamp.digest.rotate_left(1);
                    stamp.changed = stamp.changed.max(cues.file.stamp.changed);
                }
                stamp
            }
            // A piece is known by its content, so there is nothing to settle.
            Self::Piece(_, piece) => {
                Stamp { digest: piece.key, changed: UNIX_EPOCH, bytes: piece.span.len() as u64 }
            }
        }
    }

    fn content(&self) -> u64 {
        match self {
            Self::File(file, additions) => {
                file.bytes().map_or(UNREADABLE, |bytes| additions.digest(&bytes))
            }
            Self::Piece(_, piece) => piece.digest,
        }
    }

    fn index(&self, builder: &mut Builder) -> Indexed {
        let unreadable = |problems| Indexed { content: UNREADABLE, problems };
        match self {
            Self::File(file, additions) => match file.bytes() {
                Ok(bytes) => index_bytes(file, &bytes, *additions, builder),
                Err(problem) => unreadable(vec![problem]),
            },
            Self::Piece(diary, piece) => match diary.bytes_of(piece) {
                Some(bytes) => index_bytes(diary.file, bytes, Additions::default(), builder),
                None => unreadable(Vec::new()),
            },
        }
    }
}

fn index_bytes(file: &File, bytes: &[u8], additions: Additions, builder: &mut Builder) -> Indexed {
    // Taken before the cues are read, so that an edit in between leaves the record stale.
    let mut content = additions.digest(bytes);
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
    if let Some(cues) = additions.cues {
        cues.cues().apply(&mut parsed.items);
    }
    if let Some((tended, digest)) = additions.tended {
        tended.lines().apply(&mut parsed.items);
        // The lines have changed since their digest was taken, so the record must not count.
        if tended.lines().digest_of(&path) != Some(digest) {
            content = UNREADABLE;
        }
    }
    parsed.problems.extend(decoded.damage);
    documents::add_items(builder, parsed.items, file.source());
    Indexed { content, problems: parsed.problems }
}
