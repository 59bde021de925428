//! The code in a text: its spans in backticks, and the lines of its fences.

use super::bullet::bullet;
use super::lines::fence;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code<'a> {
    Span(&'a str),
    FenceLine(&'a str),
}

impl<'a> Code<'a> {
    pub fn text(self) -> &'a str {
        let (Self::Span(text) | Self::FenceLine(text)) = self;
        text
    }
}

/// The code in `text`, in order and trimmed. A span may wrap, but not past its paragraph or item.
pub fn all(text: &str) -> Vec<Code<'_>> {
    let mut found = Vec::new();
    let mut open_fence: Option<&str> = None;
    let mut paragraph = 0..0;

    for whole_line in text.split_inclusive('\n') {
        let line = whole_line.trim_start_matches(['>', ' ', '\t']).trim_end();
        let end = paragraph.end + whole_line.len();
        let is_prose = open_fence.is_none() && fence(line).is_none() && !line.is_empty();
        if !is_prose || bullet(line).is_some() {
            add_spans(&text[paragraph.clone()], &mut found);
            paragraph.start = if is_prose { paragraph.end } else { end };
        }
        paragraph.end = end;

        match (open_fence, fence(line)) {
            (Some(open), Some(mark)) if mark.starts_with(open) => open_fence = None,
            (Some(_), _) => found.push(Code::FenceLine(line)),
            (None, mark) => open_fence = mark,
        }
    }
    add_spans(&text[paragraph], &mut found);
    found.retain(|code| !code.text().is_empty());
    found
}

/// A span is closed by as many backticks as opened it, so that it can hold fewer.
fn add_spans<'a>(mut prose: &'a str, found: &mut Vec<Code<'a>>) {
    while let Some(start) = prose.find('`') {
        let inside = prose[start..].trim_start_matches('`');
        let ticks = &prose[start..prose.len() - inside.len()];
        let Some((span, rest)) = inside.split_once(ticks) else { return };
        found.push(Code::Span(span.trim()));
        prose = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::Code::{FenceLine, Span};
    use super::*;

    #[test]
    fn spans_and_fences() {
        for (text, expected) in [
            ("Run `a b`, then `c`.", &[Span("a b"), Span("c")][..]),
            ("It says ``no `x` here``.", &[Span("no `x` here")]),
            ("It says `no such\nfile`.", &[Span("no such\nfile")]),
            ("- a ` tick\n- `b`\n\n` c\n\n`d`", &[Span("b"), Span("d")]),
            ("> ```\n> no such file\n> ```", &[FenceLine("no such file")]),
            ("A lone ` tick", &[]),
            ("```sh\n  a `b`\n\n```\n`c`", &[FenceLine("a `b`"), Span("c")]),
            ("~~~~\n```\n~~~~", &[FenceLine("```")]),
        ] {
            assert_eq!(all(text), expected, "{text}");
        }
    }
}
