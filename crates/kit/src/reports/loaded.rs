//! What the agent loads of ours at every start, without the hook.

use memkit_core::{disk, text};
use memkit_pack::syntax::front_matter::FrontMatter;
use memkit_store::client;

use crate::kit::Kit;
use crate::ops::import;
use crate::setup::snippet::instructions;

/// The tokens of our snippet, of our skills' descriptions, and of the pack's imported files.
pub(crate) fn tokens(kit: &Kit) -> usize {
    let pack = kit.project.pack_or_default();
    let site = pack.site();
    let instructions = site.text_or_empty(&kit.instruction_file());
    let mut tokens = instructions::snippet_in(&instructions).map_or(0, text::tokens);

    tokens += skill_tokens(kit);

    let mut pack_files = pack.reading_order();
    pack_files.extend(pack.index());
    for file in client::loaded_files(kit.agent, kit.project, &kit.project.root) {
        if pack_files.contains(&file) {
            tokens += import::tokens(&site.text_or_empty(&file));
        }
    }
    tokens
}

fn skill_tokens(kit: &Kit) -> usize {
    let mut tokens = 0;
    for skill in disk::entries(&kit.wiring().skills) {
        if skill.file_name().to_string_lossy().starts_with("memkit-") {
            let text = kit.project.site().text_or_empty(&skill.path().join("SKILL.md"));
            let front = FrontMatter::parse(&text).unwrap_or_default();
            for key in ["name", "description"].iter().filter_map(|name| front.get(name)) {
                tokens += text::tokens(&key.text());
            }
        }
    }
    tokens
}
