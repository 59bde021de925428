//! Which instruction files get the snippet, so that each agent reads it, and if possible once.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_agent::Agent;
use memkit_core::paths;
use memkit_pack::Pack;
use memkit_pack::format::index;
use memkit_pack::transaction::Transaction;
use memkit_store::client;

use super::instructions::{self, IndexLoading};
use crate::kit::Kit;

/// A file, and the agent for which it is written.
struct Target {
    agent: &'static dyn Agent,
    file: PathBuf,
}

/// `pack` is as it will be once `init` has written.
pub(crate) fn install(
    kit: &Kit,
    transaction: &mut Transaction,
    agents: &[&'static dyn Agent],
    pack: &Pack,
    index: IndexLoading,
) -> Result<()> {
    let mut targets = targets(kit, transaction, agents);
    // A file that imports another needn't repeat it, so it comes last.
    targets.sort_by_key(|target| kit.for_agent(target.agent).wiring().uses_imports);
    for Target { agent, file } in targets {
        let hidden = agents.iter().find_map(|one| hidden_by(&kit.for_agent(*one), &file));
        instructions::install(&kit.for_agent(agent), transaction, &file, pack, index, hidden)?;
    }
    Ok(())
}

/// The name of a file with the user's instructions that the agent reads only while there is no
/// `file`, and can't import.
fn hidden_by(kit: &Kit, file: &Path) -> Option<&'static str> {
    let hidden = fallback(kit).filter(|hidden| hidden.is_file() && !is_same(hidden, file))?;
    let is_lost = !kit.wiring().uses_imports
        && is_same(&kit.instruction_file(), file)
        && !instructions::is_only_snippet(&kit.project.site().text_or_empty(&hidden));
    if is_lost { kit.agent.instructions().fallback } else { None }
}

pub(crate) fn remove(
    kit: &Kit,
    transaction: &mut Transaction,
    leaving: &[&'static dyn Agent],
    staying: &[&'static dyn Agent],
) -> Result<()> {
    let needed = targets(kit, transaction, staying);
    let mut has_removed = false;
    for agent in leaving {
        let kit = &kit.for_agent(*agent);
        let fallback = if kit.wiring().uses_imports { None } else { fallback(kit) };
        for file in [kit.instruction_file()].into_iter().chain(fallback) {
            if !needed.iter().any(|target| is_same(&target.file, &file)) {
                has_removed |= instructions::snippet_in(&transaction.text(&file)?).is_some();
                instructions::remove(kit, transaction, &file)?;
            }
        }
    }
    if !has_removed {
        return Ok(());
    }
    // An agent that stays may have been reading the removed snippet.
    let pack = kit.project.pack_or_default();
    let index = index_loading(kit, transaction, pack);
    install(kit, transaction, staying, pack, index)
}

pub(crate) fn index_loading(kit: &Kit, transaction: &mut Transaction, pack: &Pack) -> IndexLoading {
    let text = pack.index().and_then(|index| transaction.text(&index).ok()).unwrap_or_default();
    if index::exceeds_tokens(&text, kit.project.config.index_tokens)
        || client::keeps_notes_in_pack(memkit_agent::DEFAULT, kit.env, kit.project)
    {
        IndexLoading::Otherwise
    } else {
        IndexLoading::ByImport
    }
}

/// The files that get a snippet. An agent that reads an earlier agent's file needs none of its own.
fn targets(kit: &Kit, transaction: &mut Transaction, agents: &[&'static dyn Agent]) -> Vec<Target> {
    let mut targets: Vec<Target> = Vec::new();
    for &agent in agents {
        let kit = &kit.for_agent(agent);
        let is_taken = |file: &Path| targets.iter().any(|target| is_same(&target.file, file));
        let mut is_there =
            |file: &Path| is_taken(file) || matches!(transaction.read(file), Ok(Some(_)));

        let mut file = kit.instruction_file();
        let mut also_read = Vec::new();
        if let (Some(root), Some(_)) = (kit.project.tree(), kit.wiring().instructions)
            && !kit.wiring().uses_imports
        {
            // A new file would hide the fallback, and the agent can't import that.
            if !is_there(&file) {
                file = fallback(kit).filter(|fallback| is_there(fallback)).unwrap_or(file);
            }
            also_read.extend(agent.instructions().names.iter().map(|name| root.join(name)));
        }
        // A snippet that is there already is kept up to date in any case.
        let has_snippet =
            transaction.text(&file).is_ok_and(|text| instructions::snippet_in(&text).is_some());
        if !is_taken(&file) && (has_snippet || !also_read.iter().any(|other| is_taken(other))) {
            targets.push(Target { agent, file });
        }
    }
    targets
}

/// The file that the agent reads in a project that has none of its own.
fn fallback(kit: &Kit) -> Option<PathBuf> {
    kit.wiring().instructions?;
    Some(kit.project.tree()?.join(kit.agent.instructions().fallback?))
}

fn is_same(one: &Path, other: &Path) -> bool {
    paths::real(one) == paths::real(other)
}
