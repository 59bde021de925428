//! What the agent loads of ours at every start, without the hook.

use std::fs::DirEntry;

use memkit_core::{disk, text};
use memkit_pack::syntax::front_matter::FrontMatter;
use memkit_pack::syntax::lines;
use memkit_store::client;

use crate::kit::Kit;
use crate::setup::snippet::instructions;

/// Those of our snippet, of the lines that describe our skills, and of the pack's files that the
/// agent imports.
pub(crate) fn tokens(kit: &Kit) -> usize {
    let pack = kit.project.pack_or_default();
    let site = pack.site();
    let instructions = site.text_or_empty(&kit.instruction_file());
    let mut tokens = instructions::snippet_in(&instructions).map_or(0, text::tokens);

    tokens += skill_tokens(kit);

    let mut own = pack.reading_order();
    own.extend(pack.index());
    for file in client::loaded_files(kit.agent, kit.project, &kit.project.root) {
        if own.contains(&file) {
            tokens += text::tokens(&lines::visible(&lines::scan(&site.text_or_empty(&file))));
        }
    }
    tokens
}

fn skill_tokens(kit: &Kit) -> usize {
    let ours = disk::entries(&kit.wiring().skills)
        .filter(|skill| skill.file_name().to_string_lossy().starts_with("memkit-"));
    let described = |skill: DirEntry| {
        let text = kit.project.site().text_or_empty(&skill.path().join("SKILL.md"));
        let front = FrontMatter::parse(&text).unwrap_or_default();
        ["name", "description"]
            .iter()
            .filter_map(|name| front.get(name))
            .map(|key| text::tokens(&key.text()))
            .sum::<usize>()
    };
    ours.map(described).sum()
}
