//! Tells which files the private `tended.md` has lines for, so that a change to it costs only the
//! files whose lines have changed.
//!
//! A digest of each file's lines is cached with the stamp of `tended.md`. While that is unchanged,
//! the file is read only if one of those files is.

use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use memkit_core::hash;
use memkit_pack::format::tended::{self, TendedLines};
use memkit_pack::scan::{self, File};
use rapidhash::fast::RapidHashMap;
use serde::{Deserialize, Serialize};

use crate::cache;
use crate::freshness::SETTLE_TIME;

pub(crate) struct TendedFile<'a> {
    file: &'a File,
    /// The digest of each file's lines, by its [`File::path_key`].
    digests: RapidHashMap<u64, u64>,
    lines: OnceLock<TendedLines>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    /// `None` until the stamp has settled.
    stamp: Option<u64>,
    /// A digest of the text.
    content: u64,
    digests: Vec<(u64, u64)>,
}

impl<'a> TendedFile<'a> {
    /// The digests are cached in `folder`.
    pub(crate) fn of(file: &'a File, folder: &Path) -> Self {
        let path = folder.join("tended");
        let lines = OnceLock::new();
        let saved = match cache::load_value::<Saved>(&path) {
            Some(saved) if saved.stamp == Some(file.stamp.digest) => saved,
            older => {
                let is_settled = file.stamp.changed + SETTLE_TIME <= SystemTime::now();
                let text = file.text_or_empty();
                let content = hash(&text);
                let digests = match older {
                    Some(older) if older.content == content => older.digests,
                    _ => digests(lines.get_or_init(|| TendedLines::split(&text))),
                };
                // A file that couldn't be read may be readable later, under the same stamp.
                let stamp = (is_settled && !text.is_empty()).then_some(file.stamp.digest);
                let saved = Saved { stamp, content, digests };
                cache::save_value(&path, &saved);
                saved
            }
        };
        Self { file, digests: saved.digests.into_iter().collect(), lines }
    }

    /// A digest of the lines for `file`, if it has any.
    pub(crate) fn digest_for(&self, file: &File) -> Option<u64> {
        self.digests.get(&file.path_key()).copied().filter(|_| tended::covers(file.source()))
    }

    pub(crate) fn lines(&self) -> &TendedLines {
        self.lines.get_or_init(|| TendedLines::split(&self.file.text_or_empty()))
    }
}

fn digests(lines: &TendedLines) -> Vec<(u64, u64)> {
    lines.paths().filter_map(|path| Some((scan::path_key(path), lines.digest_of(path)?))).collect()
}
