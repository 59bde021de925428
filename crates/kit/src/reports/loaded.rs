//! What the agent loads of ours at every start, without the hook.

use memkit_core::text;
use memkit_pack::syntax::lines;
use memkit_store::client;

use crate::kit::Kit;
use crate::setup::instructions;

/// Those of our snippet, and of the pack's files that the agent imports.
pub(crate) fn tokens(kit: &Kit) -> usize {
    let pack = kit.project.pack_or_default();
    let site = pack.site();
    let instructions = site.text_or_empty(&kit.wiring().instructions);
    let mut tokens = instructions::snippet_in(&instructions).map_or(0, text::tokens);

    let mut own = pack.reading_order();
    own.extend(pack.index());
    for file in client::loaded_files(kit.agent, kit.project, &kit.project.root) {
        if own.contains(&file) {
            tokens += text::tokens(&lines::visible(&lines::scan(&site.text_or_empty(&file))));
        }
    }
    tokens
}
