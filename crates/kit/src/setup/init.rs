//! `init`: the pack, the snippet, the hook and the skills. Running it again changes nothing.

use anyhow::Result;
use memkit_core::config::{Key, USER_FILE};
use memkit_core::paths;
use memkit_pack::OwnFolder;
use memkit_pack::transaction::{Change, Transaction};
use memkit_store::state::receipt::Receipt;

use super::agent::hook_line::PROGRAM;
use super::agent::{hooks, project_sandbox, sandbox, skills};
use super::options::{Hook, Options, Sharing};
use super::pack::{built_in_memory, scaffold, sources};
use super::placement::Placement;
use super::sharing::{exclude, local, team};
use super::snippet::instructions::IndexLoading;
use super::snippet::snippets;
use crate::kit::Kit;
use crate::ops::config;

pub fn init(kit: &Kit, transaction: &mut Transaction, options: &Options) -> Result<()> {
    let (command, project) = match options.sharing {
        None => ("init", kit.project.clone()),
        Some(Sharing::Local) => ("init --local", local::start(kit, transaction)?),
        Some(Sharing::Publish) => ("init --publish", local::publish(kit, transaction, options)?),
        Some(Sharing::Team) => ("init --team", team::convert(kit, transaction, options)?),
    };
    set_up(&Kit { project: &project, ..*kit }, transaction, options)?;
    if options.learn.is_some() {
        let file = kit.env.config.join(USER_FILE);
        transaction.reach_also(Vec::from_iter(paths::real(&file)));
        config::set(transaction, &file, Key::Learn, options.learn)?;
    }
    transaction.describe(command, "");
    Ok(())
}

fn set_up(kit: &Kit, transaction: &mut Transaction, options: &Options) -> Result<()> {
    let is_hidden = Placement::of(kit) == Placement::Hidden;
    if is_hidden {
        local::check(options)?;
    }
    let pack = scaffold::pack(kit, transaction, options)?;
    if options.adopt_built_in_memory {
        built_in_memory::adopt(kit, transaction, &pack)?;
    }

    if options.find_sources && !Receipt::load(kit.env, kit.project).no_sources {
        sources::install(kit, transaction, &pack)?;
    }

    let index = if options.adopt_built_in_memory {
        IndexLoading::Otherwise
    } else {
        snippets::index_loading(kit, transaction, &pack)
    };
    snippets::install(kit, transaction, &options.agents, &pack, index)?;
    for agent in &options.agents {
        set_up_agent(&kit.for_agent(*agent), transaction, options)?;
    }
    if is_hidden { exclude::hide_from_git(kit, transaction) } else { Ok(()) }
}

fn set_up_agent(kit: &Kit, transaction: &mut Transaction, options: &Options) -> Result<()> {
    let wiring = kit.wiring();
    if options.leaves_to_plugin(kit) {
        hooks::leave_to_plugin(kit, transaction)?;
        skills::leave_to_plugin(kit, transaction, options.skills)?;
    } else if options.hook != Hook::Omitted {
        hooks::install(kit, transaction, options)?;
        skills::install(kit, transaction, options.skills)?;
        if let Some(sandbox) = &wiring.sandbox {
            sandbox::open_up(kit, transaction, sandbox)?;
        }
    }
    if options.hook != Hook::Omitted {
        project_sandbox::open_up(kit, transaction)?;
    }
    if Placement::of(kit) == Placement::Split {
        hooks::keep_out_of_git(transaction, &wiring)?;
    }
    Ok(())
}

/// Keeps what `uninstall` needs to put the settings back as they were. Call it once `init` has
/// written `changes`.
pub fn save_receipt(kit: &Kit, options: &Options, changes: &[Change]) {
    for agent in &options.agents {
        sandbox::record_additions(&kit.for_agent(*agent), changes);
    }
    let mut receipt = Receipt::load(kit.env, kit.project);
    receipt.is_undone = false;
    receipt.no_hooks = options.hook == Hook::Omitted;
    receipt.plugin = options.hook == Hook::Plugin;
    receipt.agents = options.agents.iter().map(|agent| agent.id().to_owned()).collect();
    receipt.no_sources |= !options.find_sources;
    for Change { name, before, .. } in changes {
        let had_hook = before.as_deref().is_some_and(|before| before.contains(PROGRAM));
        if name.ends_with(".json") && !had_hook {
            receipt.before.entry(name.clone()).or_insert(before.clone());
        }
    }
    receipt.save(kit.env, kit.project);

    // A sandbox lets nobody into a folder that isn't there, nor into git's.
    kit.claim_own_folder();
    let has_sandbox =
        || options.agents.iter().any(|one| kit.for_agent(*one).wiring().sandbox.is_some());
    if kit.project.own_folder.is_none() && has_sandbox() {
        OwnFolder::prepare_base(&kit.env.data);
    }
}
