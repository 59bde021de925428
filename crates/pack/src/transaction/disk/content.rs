//! What is at a path, byte for byte.

use std::path::Path;
use std::{fs, io};

use memkit_core::{disk, hash, limits};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Content {
    pub form: Form,
    /// A file's bytes, or the path that a symlink holds.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    #[default]
    Absent,
    File,
    Link,
}

/// A hash of a [`Content`], enough to recognize it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Digest {
    pub form: Form,
    hash: u64,
}

impl Content {
    /// A symlink is not followed.
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        if path.is_symlink() {
            let bytes = fs::read_link(path)?.into_os_string().into_encoded_bytes();
            return Ok(Self { form: Form::Link, bytes });
        }
        match disk::read_bytes(path, limits::LIST_BYTES) {
            Ok(bytes) => Ok(Self::file(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn file(bytes: Vec<u8>) -> Self {
        Self { form: Form::File, bytes }
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest { form: self.form, hash: hash(&self.bytes) }
    }

    pub(crate) fn exists(&self) -> bool {
        self.form != Form::Absent
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        Self::read(path).is_ok_and(|found| found == *self)
    }

    pub(crate) fn text(&self) -> Option<String> {
        self.exists().then(|| disk::decode(&self.bytes))
    }
}
