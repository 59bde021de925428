//! Every file that memkit writes from a pattern. They are Jinja templates, embedded from
//! `templates/`.
//!
//! Each layout has a folder there, with a template named for each file that `init` creates,
//! `snippet.md` for the agent's instructions and `handoff.md` for `close`.

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use memkit_pack::Layout;
use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde_json::Value;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

pub(crate) const INDEX: &str = "notes/MEMORY.md";
pub(crate) const NOTE: &str = "notes/_template.md";
pub(crate) const ITEM: &str = "team/_template.md";
pub(crate) const TEAM_SNIPPET: &str = "team/snippet.md";
pub(crate) const SEED_MEMORY: &str = "seed/mem.md";
pub(crate) const SEED_PROMPT: &str = "seed/prompt.md";

/// The name of a layout's template `file`.
pub(crate) fn of_layout(layout: &Layout, file: &str) -> String {
    format!("{}/{file}", layout.name)
}

/// The text of each snippet that a release has written.
pub(crate) fn released_snippets() -> impl Iterator<Item = &'static str> {
    let sections = include_str!("../templates/released-snippets.txt").split("\n=== ").skip(1);
    sections.filter_map(|section| Some(section.split_once('\n')?.1))
}

/// The names of the templates for this version's snippets.
pub(crate) fn snippets() -> impl Iterator<Item = String> {
    let names = TEMPLATES.dirs().map(|folder| format!("{}/snippet.md", folder.path().display()));
    names.filter(|name| source(name).is_some())
}

pub(crate) fn render(name: &str, values: &Value) -> Result<String> {
    let template = source(name).with_context(|| format!("there is no template {name}"))?;

    let syntax = SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?;
    let mut jinja = Environment::new();
    jinja.set_syntax(syntax);
    jinja.set_loader(|name| Ok(source(name).map(str::to_owned)));
    jinja.add_filter("thousands", with_thousands);
    // In a template whose name ends in `.html`, every value is escaped.
    jinja
        .render_named_str(name, template, Serde(values))
        .with_context(|| format!("can't fill in the template {name}"))
}

fn source(name: &str) -> Option<&'static str> {
    TEMPLATES.get_file(name)?.contents_utf8()
}

/// Formats a number with thousands separators: `12,345`.
fn with_thousands(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_thousands(thousands), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use memkit_pack::layout;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_layout_has_its_templates() {
        for layout in layout::names().into_iter().filter_map(layout::named) {
            let mut names = vec!["snippet.md"];
            // The interview makes the files of a seed pack, and `close` edits them in place.
            if !layout.has_seed() {
                names.push("handoff.md");
                let created = layout.files.iter().filter(|file| file.is_read_at_start);
                names.extend(created.map(|file| file.name.as_str()));
            }
            for name in names {
                render(&of_layout(&layout, name), &json!({})).unwrap();
            }
        }
    }
}
