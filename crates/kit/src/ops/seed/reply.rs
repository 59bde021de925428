//! Finds the seed file within what a chat replied.

use memkit_core::hash;
use memkit_pack::format::seed::Section;
use memkit_pack::syntax::lines::{self, Line};

const MARK: &str = "<!-- memkit copy ";

/// The line that tells which version of the file a pasted copy was made from.
pub(crate) fn copy_mark(content: &str) -> String {
    format!("{MARK}{:016x}: keep this line -->", hash(content))
}

/// The file in `reply` without its [`copy_mark`], and that mark if the chat kept it.
pub(super) fn returned_file(reply: &str) -> (String, Option<&str>) {
    let (marks, text): (Vec<&str>, Vec<&str>) =
        unwrapped(reply).lines().partition(|line| line.trim_start().starts_with(MARK));
    (text.join("\n"), marks.first().map(|mark| mark.trim()))
}

/// What is inside the fence that opens above the first section. With none, all from the title on.
fn unwrapped(reply: &str) -> &str {
    let all = lines::scan(reply);
    let first_section = all.iter().position(|line| line.text.starts_with("## ")).unwrap_or(0);
    let above = &all[..first_section];

    for (at, line) in above.iter().enumerate().rev() {
        if let Some(mark) = lines::fence(line.text.trim()) {
            let end = closing_fence(&all[at + 1..], mark).map_or(reply.len(), |line| line.start);
            return &reply[line.end..end];
        }
    }
    let title =
        above.iter().find(|line| line.text.starts_with("# ") || line.text.starts_with(MARK));
    &reply[title.map_or(0, |line| line.start)..]
}

/// The line that closes the fence `outer`. Chats put fences of the same length inside it, so one
/// that names a language, or that has a known section still below it, opens an inner fence instead.
fn closing_fence<'a, 'b>(inside: &'b [Line<'a>], outer: &str) -> Option<&'b Line<'a>> {
    let last_section = inside.iter().rposition(|line| {
        line.text.starts_with("## ") && Section::named(line.title()) != Section::Own
    });

    let mut is_in_inner = false;
    for (at, line) in inside.iter().enumerate() {
        let text = line.text.trim();
        let Some(mark) = lines::fence(text).filter(|mark| mark.len() >= outer.len()) else {
            continue;
        };
        if !is_in_inner && mark == text && last_section.is_none_or(|last| last < at) {
            return Some(line);
        }
        is_in_inner = !is_in_inner;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_file_among_the_chat() {
        let file = "# Ada\n## Scope\n```\ncode\n```\n## seed\n```sh\nls\n```\n";
        for reply in [
            file.to_owned(),
            format!("Here it is:\n\n{file}"),
            format!("Here it is:\n```markdown\n{file}```\nBye!"),
            format!("````\n{file}````\n```\nother\n```"),
            format!("```\n{file}"),
        ] {
            assert_eq!(unwrapped(&reply), file, "{reply}");
        }
    }
}
