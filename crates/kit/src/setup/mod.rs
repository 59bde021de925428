//! `init` and `uninstall`: putting memkit into a project, and taking it out again.

mod auto_memory;
mod config;
mod instructions;

mod scaffold;
pub(crate) mod settings;
mod skills;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use memkit_pack::draft::{Change, Draft};

pub use config::set_config;
pub(crate) use instructions::instructions_file;
pub(crate) use memkit_store::state::receipt::Receipt;
use settings::{Handler, Settings};

use crate::Kit;
use crate::seed::Answers;

#[derive(Debug, Default)]
pub struct Options {
    /// With `None`, the layout that is there, or `five`.
    pub layout: Option<String>,
    pub memory: Option<PathBuf>,
    pub shared: bool,
    pub no_hooks: bool,
    pub adopt_auto_memory: bool,
    pub answers: Option<Answers>,
    /// The `memkit-recall` to install.
    pub hook: PathBuf,
}

/// The client's folder for this project, or for all.
fn client_folder(kit: &Kit) -> PathBuf {
    kit.wiring().folder
}

/// The settings that are the user's own, and those that go into git.
pub(crate) fn settings_files(kit: &Kit) -> [PathBuf; 2] {
    [if kit.project.global { "settings.json" } else { "settings.local.json" }, "settings.json"]
        .map(|name| client_folder(kit).join(name))
}

pub fn init(kit: &Kit, draft: &mut Draft, options: &Options) -> Result<()> {
    let pack = scaffold::pack(kit, draft, options)?;
    let [local, shared] = settings_files(kit);
    let mut adopted = memkit_store::client::keeps_notes_in_pack(kit.agent, kit.env, kit.project);
    if options.adopt_auto_memory {
        auto_memory::adopt(kit, draft, &pack, &local)?;
        adopted = true;
    }
    instructions::install(kit, draft, &pack, adopted)?;
    if !options.no_hooks {
        install_hook(kit, draft, options, &local, &shared)?;
        skills::install(kit, draft)?;
    }
    if !kit.project.global && draft.read(&local).is_ok_and(|content| content.is_some()) {
        scaffold::ensure_lines(
            draft,
            &client_folder(kit).join(".gitignore"),
            "",
            &["settings.local.json".into()],
        )?;
    }
    Ok(())
}

fn install_hook(
    kit: &Kit,
    draft: &mut Draft,
    options: &Options,
    local: &Path,
    shared: &Path,
) -> Result<()> {
    // A team that has chosen the shared hook keeps it, whoever runs `init` next.
    let is_shared = options.shared
        || !kit.project.global
            && Settings::open(kit, draft, shared)
                .is_ok_and(|settings| !settings.our_handlers().is_empty());
    ensure!(
        is_shared || options.hook.is_file(),
        "{} is missing; install memkit with both its programs, or use --no-hooks",
        options.hook.display()
    );
    if is_shared && local != shared {
        let mut own = Settings::open(kit, draft, local)?;
        own.remove_hooks();
        own.save(draft, local)?;
    }
    let file = if is_shared { shared } else { local };
    let mut settings = Settings::open(kit, draft, file)?;
    settings.install(&if is_shared { Handler::Portable } else { Handler::At(&options.hook) })?;
    settings.save(draft, file)
}

/// Keeps what `uninstall` needs to put the settings back as they were. Call it once `init` has written.
pub fn remember(kit: &Kit, options: &Options, changes: &[Change]) {
    let mut receipt = Receipt::load(kit.env, &kit.project.root);
    receipt.no_hooks = options.no_hooks;
    for change in changes.iter().filter(|change| {
        change.name.ends_with(".json")
            && !change.before.as_deref().is_some_and(|before| before.contains(settings::PROGRAM))
    }) {
        receipt.before.entry(change.name.clone()).or_insert(change.before.clone());
    }
    receipt.save(kit.env, &kit.project.root);
}

/// Drops the receipt, and the folders left empty. Call it once `uninstall` has written.
pub fn forget(kit: &Kit) {
    Receipt::default().save(kit.env, &kit.project.root);
    skills::folders(kit)
        .chain([client_folder(kit).join("skills")])
        .for_each(|folder| drop(std::fs::remove_dir(folder)));
}

pub fn uninstall(kit: &Kit, draft: &mut Draft) -> Result<()> {
    let receipt = Receipt::load(kit.env, &kit.project.root);
    for file in settings_files(kit) {
        Settings::open(kit, draft, &file)?.uninstall(
            kit,
            draft,
            &file,
            receipt.before.get(&memkit_core::paths::shown(&kit.project.root, &file)),
        )?;
    }
    instructions::remove(kit, draft)?;
    skills::remove(kit, draft)
}
