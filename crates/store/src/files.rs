//! Reads a Markdown file into the cache.

use memkit_core::{disk, hash};
use memkit_pack::format;
use memkit_pack::scan::File;

use crate::cache::Builder;
use crate::documents;
use crate::freshness::{Indexed, Input, Stamp};

/// The digest of a file that can't be read.
const UNREADABLE: u64 = 0;

impl Input for File {
    fn key(&self) -> u64 {
        File::key(self)
    }

    fn stamp(&self) -> Stamp {
        self.stamp
    }

    fn content(&self) -> u64 {
        self.bytes().map_or(UNREADABLE, hash)
    }

    fn index(&self, builder: &mut Builder) -> Indexed {
        let bytes = match self.bytes() {
            Ok(bytes) => bytes,
            Err(problem) => return Indexed { content: UNREADABLE, problems: vec![problem] },
        };
        let content = hash(&bytes);

        let path = self.shown();
        let decoded = match disk::decode_text(&bytes, &path) {
            Ok(decoded) => decoded,
            Err(problem) => return Indexed { content, problems: vec![problem] },
        };

        let mut parsed = format::parse_masked(self.format, &path, &decoded.text);
        parsed.problems.extend(decoded.damage);
        documents::add_items(builder, parsed.items, self.source());
        Indexed { content, problems: parsed.problems }
    }
}
