//! Markdown to HTML in which nothing runs and nothing loads.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// HTML in `text` is shown as text, and an image as its words. Only a link to the web or to a mail
/// address stays one.
pub(super) fn html(text: &str) -> String {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut is_in_link = false;
    let events = Parser::new_ext(text, options).filter_map(|event| match event {
        Event::Html(words) | Event::InlineHtml(words) => Some(Event::Text(words)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::CodeBlock)),
        Event::Start(Tag::Image { .. }) => Some(Event::Text("[image: ".into())),
        Event::End(TagEnd::Image) => Some(Event::Text("]".into())),
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            is_in_link = SCHEMES.iter().any(|scheme| dest_url.starts_with(scheme));
            is_in_link.then_some(event)
        }
        Event::End(TagEnd::Link) => std::mem::take(&mut is_in_link).then_some(event),
        // The page's own headings come first.
        Event::Start(Tag::Heading { .. }) => {
            let level = HeadingLevel::H4;
            Some(Event::Start(Tag::Heading { level, id: None, classes: vec![], attrs: vec![] }))
        }
        Event::End(TagEnd::Heading(_)) => Some(Event::End(TagEnd::Heading(HeadingLevel::H4))),
        other => Some(other),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_runs_and_nothing_loads() {
        for (text, expected) in [
            ("a <img src=x onerror=b>", "<p>a &lt;img src=x onerror=b&gt;</p>"),
            ("<script>a</script>", "<pre><code>&lt;script&gt;a&lt;/script&gt;</code></pre>"),
            ("[a](javascript:b) [c](data:d) [e](f.md)", "<p>a c e</p>"),
            ("![a](https://example.com/b.png)", "<p>[image: a]</p>"),
            ("[a](https://example.com)", r#"<p><a href="https://example.com">a</a></p>"#),
        ] {
            assert_eq!(html(text).trim(), expected);
        }
    }
}
