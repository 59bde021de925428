//! The snippet in `CLAUDE.md`, between markers.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail};
use memkit_pack::draft::Draft;
use memkit_pack::imports;
use memkit_pack::lines::{self, Class};

use super::scaffold::Pack;
use crate::Kit;

const BEGIN: &str = "<!-- memkit:begin";
const END: &str = "<!-- memkit:end";
const AGENTS: &str = "@AGENTS.md";

pub(crate) fn instructions_file(kit: &Kit) -> PathBuf {
    kit.wiring().instructions
}

/// The bytes of the snippet, both markers included.
fn find(kit: &Kit, content: &str) -> Result<Option<Range<usize>>> {
    let lines = lines::scan(content);
    let marker = |mark: &str| {
        lines
            .iter()
            .filter(|line| line.class != Class::Fenced && line.text.trim_start().starts_with(mark))
            .collect::<Vec<_>>()
    };
    match (&marker(BEGIN)[..], &marker(END)[..]) {
        ([], []) => Ok(None),
        ([begin], [end]) if begin.start < end.start => {
            Ok(Some(begin.start..end.start + end.text.len()))
        }
        _ => bail!(
            "{}: the memkit:begin and memkit:end markers are not one pair, so the file was left as it is; remove the stray one",
            kit.project.shown(&instructions_file(kit))
        ),
    }
}

/// With `adopted`, the client loads the index as its own memory, so the snippet doesn't import it.
pub(super) fn install(kit: &Kit, draft: &mut Draft, pack: &Pack, adopted: bool) -> Result<()> {
    let file = instructions_file(kit);
    let content = draft.read(&file)?.unwrap_or_default();
    let span = find(kit, &content)?;
    let (old, rest) = span.clone().map_or(("", content.clone()), |span| {
        (&content[span.clone()], lines::replace(&content, span, ""))
    });
    let folder = pack.notes.as_deref().map(|notes| kit.project.shown(notes));
    let index = folder
        .as_ref()
        .map(|folder| format!("@{}/MEMORY.md", folder.replace(' ', "\\ ")))
        .filter(|import| {
            let names = |text: &str| {
                imports::named(text).iter().any(|name| {
                    name.to_lowercase().ends_with("memory.md")
                        && import
                            .replace('\\', "")
                            .to_lowercase()
                            .ends_with(&name.trim_start_matches("./").to_lowercase())
                })
            };
            // A teammate's snippet without the import stays so: the briefing carries the index then.
            let was_dropped = old.contains("/MEMORY.md")
                && !old.lines().any(|line| line.starts_with('@') && line.ends_with("MEMORY.md"));
            !adopted && !kit.project.global && !names(&rest) && !was_dropped
        });
    let snippet = match pack.layout {
        _ if kit.project.global => kit.template("global/CLAUDE.md.snippet.md"),
        "five" => kit
            .template("CLAUDE.md.snippet.md")
            .replace("\n@memory/MEMORY.md\n", "")
            .replace("`memory/", &format!("`{}/", folder.unwrap_or_default())),
        layout => kit.template(&format!("{layout}/CLAUDE.md.snippet.md")),
    };
    // The kit's imports give way to the files as this pack spells them.
    let own = snippet
        .lines()
        .filter(|line| !line.starts_with('@') && !line.starts_with(END))
        .collect::<Vec<_>>()
        .join("\n");
    // The client reads AGENTS.md only while there is no CLAUDE.md.
    let hides_agents = !kit.project.global
        && rest.trim().is_empty()
        && kit.project.root.join("AGENTS.md").exists()
        && !file.is_symlink();
    let agents =
        (hides_agents || old.lines().any(|line| line == AGENTS)).then(|| AGENTS.to_owned());
    let files = pack
        .imported
        .iter()
        .filter(|name| !imports::named(&rest).contains(name))
        .map(|name| format!("@{}", name.replace(' ', "\\ ")));
    let imported: String =
        agents.into_iter().chain(files).chain(index).map(|import| format!("\n{import}")).collect();
    let block = format!("{}\n{imported}\n{END} -->", own.trim_end());
    // Whether the file ended in a line end can be told from the result, so `remove` is exact.
    let written = match span {
        Some(span) => lines::replace(&content, span, &block),
        None if content.is_empty() => block + "\n",
        None if content.ends_with('\n') => format!("{content}\n{block}\n"),
        None => format!("{content}\n\n{block}"),
    };
    draft.write(&file, written)
}

pub(super) fn remove(kit: &Kit, draft: &mut Draft) -> Result<()> {
    let file = instructions_file(kit);
    let content = draft.read(&file)?.unwrap_or_default();
    let Some(span) = find(kit, &content)? else { return Ok(()) };
    let (before, after) = (&content[..span.start], &content[span.end..]);
    let rest = match after.strip_prefix('\n') {
        Some(after) => {
            before
                .strip_suffix('\n')
                .filter(|before| before.ends_with('\n'))
                .unwrap_or(before)
                .to_owned()
                + after
        }
        None => before.strip_suffix("\n\n").unwrap_or(before).to_owned() + after,
    };
    if rest.is_empty() && !file.is_symlink() {
        draft.remove(&file)
    } else {
        draft.write(&file, rest)
    }
}
