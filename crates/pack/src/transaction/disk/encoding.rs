//! Gives new text the encoding and the line ends of the file that it replaces.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use memkit_core::text;
use similar::{Algorithm, DiffOp};

/// `content`, which has `\n` line ends, as the file with the bytes `original` would have it.
pub(crate) fn encode_like(original: &[u8], content: &str) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let (mark, body) = original.split_at(mark_length);
    let (old, _) = encoding.decode_without_bom_handling(body);
    let content =
        if old.contains('\r') { with_line_ends_of(&old, content) } else { content.to_owned() };

    // The library reads UTF-16, but doesn't write it.
    let mut bytes = mark.to_vec();
    if encoding == UTF_16LE {
        bytes.extend(content.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(content.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(content.into_bytes());
    }
    bytes
}

/// Each line that `old` has keeps its line end, and a new one takes the commonest.
fn with_line_ends_of(old: &str, content: &str) -> String {
    let plain = text::unix_lines(old);
    let before: Vec<&str> = plain.split_inclusive('\n').collect();
    let after: Vec<&str> = content.split_inclusive('\n').collect();

    let old_ends = line_ends(old, &before);
    let mut new_ends = vec![most_common(&old_ends); after.len()];
    for step in similar::capture_diff_slices(Algorithm::Myers, &before, &after) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            new_ends[new_index..][..len].copy_from_slice(&old_ends[old_index..][..len]);
        }
    }
    after.iter().zip(new_ends).map(|(line, end)| line.replace('\n', end)).collect()
}

/// The end that each of `lines` has in `text`.
fn line_ends(mut text: &str, lines: &[&str]) -> Vec<&'static str> {
    let mut ends = Vec::new();
    for line in lines {
        text = &text[line.trim_end_matches('\n').len()..];
        let end = ["\r\n", "\r", "\n"].into_iter().find(|end| text.starts_with(end)).unwrap_or("");
        text = &text[end.len()..];
        ends.push(end);
    }
    ends
}

/// In a tie, the later of the three wins.
fn most_common(ends: &[&str]) -> &'static str {
    let count = |wanted: &&str| ends.iter().filter(|end| *end == wanted).count();
    ["\r", "\n", "\r\n"].into_iter().max_by_key(count).unwrap_or("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_text_is_written_as_the_old_was() {
        for (original, content, expected) in [
            (&b""[..], "a\n", &b"a\n"[..]),
            (b"a\r\n", "a\nb\n", b"a\r\nb\r\n"),
            (b"a\r", "b\na\n", b"b\ra\r"),
            (b"a\r\nb\nc\r\n", "a\nb\nx\n", b"a\r\nb\nx\r\n"),
            (b"a\r\nb", "a\nb\nc", b"a\r\nb\r\nc"),
            (b"\xef\xbb\xbfa", "b", b"\xef\xbb\xbfb"),
            (b"\xff\xfea\0", "b\n", b"\xff\xfeb\0\n\0"),
            (b"\xfe\xff\0a", "b", b"\xfe\xff\0b"),
        ] {
            assert_eq!(encode_like(original, content), expected, "{original:?}");
        }
    }
}
