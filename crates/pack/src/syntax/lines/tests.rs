//! Tables of cases for classing, escaping and editing lines.

use super::{Class, Gap, escape, insert, remove, scan, unescape, visible};

/// `expected` has a sign for each line: `t`ext, `f`enced, `h`idden, a heading's level, or a space.
#[track_caller]
fn check(text: &str, expected: &str) {
    let signs = scan(text).into_iter().map(|line| match line.class {
        Class::Blank => " ".to_owned(),
        Class::Text => "t".to_owned(),
        Class::Heading(level) => level.to_string(),
        Class::Fenced => "f".to_owned(),
        Class::Hidden => "h".to_owned(),
    });
    assert_eq!(signs.collect::<String>(), expected, "{text}");
}

#[test]
fn headings() {
    check("# One\n\n## Two\n###### Six\n####### Seven", "1 26t");
    check("##Tight\n#\u{a0}Copied\n#12\n#tag", "21tt");
    check("Title\n===\nText", "1ht");
    check("ours\n=======\ntheirs", "ttt");
    check("\n===", " t");
}

#[test]
fn fences() {
    check("```sh\n# comment\n\n```\ntext", "fffft");
    check("~~~\n```\n~~~", "fff");
    check("````\n```\n````", "fff");
    check("```code``` in a line\n# One\n```", "t1t");
    check("```\n## Never closed", "t2");
}

#[test]
fn comments_and_front_matter() {
    check("<!-- one -->\ntext", "ht");
    check("<!--\n## Two\n-->\ntext", "hhht");
    check("<!-- one --> text", "t");
    check("<!-- never closed\n## Two", "t2");
    check("<!--\n### 2026-01-09 14:05\n-->", "t3t");
    check("---\nname: a\n---\ntext", "hhht");
    check("---\nprose\n---", "ttt");
}

#[test]
fn a_reader_sees_no_comments_and_no_runs_of_empty_lines() {
    assert_eq!(visible(&scan("\n# One\n\n<!-- hint -->\n\ntext\n\n")), "# One\n\ntext");
}

#[test]
fn escaped_text_reads_back() {
    for (text, expected) in [
        ("plain\n- item", "plain\n- item"),
        ("## Plan", "\\## Plan"),
        ("\\## Plan", "\\\\## Plan"),
        ("\\d+", "\\d+"),
        ("<!-- open", "\\<!-- open"),
        ("Title\n===", "Title\n\\==="),
        ("<<<<<<< HEAD", "\\<<<<<<< HEAD"),
        ("2026-01-09:", "\\2026-01-09:"),
        ("2026-01-09 was fine", "2026-01-09 was fine"),
        ("```\n# code\n```", "```\n# code\n```"),
        ("```\n# code", "\\```\n\\# code"),
        ("```\n## 2026-01-09 14:05\n```", "\\```\n\\## 2026-01-09 14:05\n\\```"),
    ] {
        assert_eq!(escape(text), expected);
        assert_eq!(expected.lines().map(unescape).collect::<Vec<_>>().join("\n"), text);
    }
}

#[test]
fn inserting() {
    for (above, below, gap, expected) in [
        ("", "", Gap::Blank, "new\n"),
        ("a", "", Gap::None, "a\nnew\n"),
        ("a", "", Gap::Blank, "a\n\nnew\n"),
        ("a\n\n", "", Gap::Blank, "a\n\nnew\n"),
        ("a\n", "b\n", Gap::None, "a\nnew\nb\n"),
        ("a\n", "## B\n", Gap::None, "a\nnew\n\n## B\n"),
    ] {
        assert_eq!(insert(&format!("{above}{below}"), above.len(), "new\n\n", gap), expected);
    }
}

#[test]
fn removing() {
    for (text, spans, expected) in [
        ("a\nb\nc\n", [4..6, 0..2], "b\n"),
        ("a\nb\nc\n", [0..4, 2..4], "c\n"),
        ("a\n\nb\nc\n\nd\n", [3..5, 5..7], "a\n\nd\n"),
    ] {
        assert_eq!(remove(text, spans), expected);
    }
}
