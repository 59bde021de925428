//! The code in a text: its spans in backticks, and the lines of its fences.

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

/// All of it, in order and trimmed. A span ends on the line that it starts on.
pub fn all(text: &str) -> Vec<Code<'_>> {
    let mut found = Vec::new();
    let mut open_fence: Option<&str> = None;
    for line in text.lines().map(str::trim) {
        match (open_fence, fence(line)) {
            (Some(open), Some(mark)) if mark.starts_with(open) => open_fence = None,
            (Some(_), _) => found.push(Code::FenceLine(line)),
            (None, Some(mark)) => open_fence = Some(mark),
            (None, None) => add_spans(line, &mut found),
        }
    }
    found.retain(|code| !code.text().is_empty());
    found
}

/// A span is closed by as many backticks as opened it, so that it can hold fewer.
fn add_spans<'a>(mut line: &'a str, found: &mut Vec<Code<'a>>) {
    while let Some(start) = line.find('`') {
        let inside = line[start..].trim_start_matches('`');
        let ticks = &line[start..line.len() - inside.len()];
        let Some((span, rest)) = inside.split_once(ticks) else { return };
        found.push(Code::Span(span.trim()));
        line = rest;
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
            ("A lone ` tick", &[]),
            ("```sh\n  a `b`\n\n```\n`c`", &[FenceLine("a `b`"), Span("c")]),
            ("~~~~\n```\n~~~~", &[FenceLine("```")]),
        ] {
            assert_eq!(all(text), expected, "{text}");
        }
    }
}
