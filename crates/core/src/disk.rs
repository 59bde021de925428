//! Reads files as people save them: UTF-8 or UTF-16, with any line ends, and never past a limit.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::Path;

use crate::problem::Problem;
use crate::text;

const ENCODING_REMEDY: &str = "save it as UTF-8";

/// Reads a file that must be text throughout. Problems call it `name`.
pub fn read(path: &Path, name: &str, limit: u64) -> Result<String, Problem> {
    let bytes = read_bytes(path, limit).map_err(|error| read_problem(name, &error))?;
    decode_whole(&bytes, name)
}

/// Reads a regular file of at most `limit` bytes. A pipe is never opened, since that would block.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }

    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether `path` is a device. A sandbox shows one in place of a missing file that it protects.
pub fn is_device(path: &Path) -> bool {
    #[cfg(unix)]
    let is_device = |kind| std::os::unix::fs::FileTypeExt::is_char_device(&kind);
    #[cfg(not(unix))]
    let is_device = |_| false;
    fs::metadata(path).map(|file| file.file_type()).is_ok_and(is_device)
}

/// The entries of `folder`. Empty if it is missing or unreadable.
pub fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// The problem to report when [`read_bytes`] fails on the file shown as `name`.
pub fn read_problem(name: &str, error: &io::Error) -> Problem {
    let remedy = match error.kind() {
        io::ErrorKind::FileTooLarge => "split it, or move its older part to the archive",
        io::ErrorKind::NotFound => "check the path",
        _ => "make it a readable text file, or move it away",
    };
    Problem::unreadable(name, format!("can't be read: {error}"), remedy)
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, with `\n` for every line end. Bytes that are
/// neither become `�`.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    text::unix_lines(&text).into_owned()
}

/// Decoded text, in which invalid bytes may have been replaced.
pub struct Decoded {
    pub text: String,
    /// The first line on which bytes were replaced.
    pub damage: Option<Problem>,
}

/// Like [`decode`], but refuses a binary file, and reports replaced bytes.
pub fn decode_text(bytes: &[u8], name: &str) -> Result<Decoded, Problem> {
    let (text, _, has_replaced) = encoding_rs::UTF_8.decode(bytes);
    let text = text::unix_lines(&text).into_owned();
    if text.contains('\0') && (has_replaced || is_full_of_nuls(&text)) {
        let message = "is binary, or UTF-16 with no byte-order mark";
        return Err(Problem::unreadable(name, message, ENCODING_REMEDY));
    }

    let mut damage = None;
    if has_replaced && let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
        let message = "has bytes that are not valid UTF-8";
        damage = Some(Problem::new(name, text::line_at(&text, at), message, ENCODING_REMEDY));
    }
    Ok(Decoded { text, damage })
}

/// Detects UTF-16, which has a NUL beside each ASCII letter. A crash leaves only a few runs.
fn is_full_of_nuls(text: &str) -> bool {
    let stretches = text.split('\0').filter(|stretch| !stretch.is_empty()).count();
    stretches == 0 || stretches > 2 && stretches * 8 > text.len()
}

/// Like [`decode`], but refuses any bytes that aren't text. Writing them back would lose them.
pub fn decode_whole(bytes: &[u8], name: &str) -> Result<String, Problem> {
    let decoded = decode_text(bytes, name)?;
    decoded.damage.map_or(Ok(decoded.text), Err)
}
