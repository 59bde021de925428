//! Builds a [`Pack`] from the files in its folder and its `.memkit.toml`.

use std::path::PathBuf;

use memkit_core::config::{Author, Config, PROJECT_FILE};
use memkit_core::{Env, Problem, paths};

use crate::file_names;
use crate::git::Checkout;
use crate::ignored::IgnoreFiles;
use crate::listing::Listing;
use crate::mode::Mode;
use crate::own_folder::OwnFolder;
use crate::pack::{self, Pack};

/// Reads the pack in a folder, and overlays its settings on `config`.
pub(crate) fn read_pack(
    env: &Env,
    listing: Listing,
    checkout: Option<&Checkout>,
    own: &OwnFolder,
    config: &mut Config,
) -> Pack {
    if listing.has(PROJECT_FILE) {
        let file = listing.folder.join(PROJECT_FILE);
        let name = listing.site.shown(&file);
        match listing.site.fence.resolve(&file) {
            Ok(real) => config.overlay_project(env, &real, &name),
            Err(cause) => config.report_broken(Author::Project, cause.problem(name)),
        }
        config.fall_back_on(env, &own.last_settings());
    }
    let notes = find_notes(&listing, config);
    let mut pack = Pack::new(listing, notes);
    for (key, name) in &config.file_names.clone() {
        let ignored = IgnoreFiles::new(env, &pack.site().root, checkout);
        if let Err(cause) = file_names::choose(env, &ignored, &mut pack, *key, name) {
            let message = format!("`{key} = {name:?}` is ignored: {cause}");
            let remedy = "name a Markdown file of its own inside the project";
            config
                .report_broken(Author::Project, Problem::unreadable(PROJECT_FILE, message, remedy));
        }
    }
    pack
}

/// The mode of a pack that is in its project.
pub(crate) fn shared_mode(pack: &Pack, config: &mut Config, checkout: Option<&Checkout>) -> Mode {
    if !config.team {
        return Mode::Plain;
    }
    if pack.layout.suits_teams() {
        return Mode::team_on(checkout.and_then(Checkout::branch));
    }
    let message = format!("`team` is ignored: the memory has the {} layout", pack.layout.name);
    config.report_broken(
        Author::Project,
        Problem::unreadable(PROJECT_FILE, message, "remove the key"),
    );
    Mode::Plain
}

/// The problem to report if a pull has brought a shared pack into a project with a local one.
pub(crate) fn hidden_by_local(shared: Listing) -> Option<Problem> {
    let notes = find_notes(&shared, &mut Config::default());
    let pack = Pack::new(shared, notes);
    (pack.is_configured() || pack.is_found && !pack.is_doubtful()).then(|| {
        Problem::unreadable(
            paths::slashed(pack.home()),
            "has a shared memory, which isn't read while you have a local one",
            "move your entries over with `memkit edit ID --private`, remove the folder `local` \
            that `memkit doctor` names, and run `memkit init`",
        )
    })
}

/// The folder that the settings name, or else a `memory/` with an index. One without may be code.
fn find_notes(listing: &Listing, config: &mut Config) -> Option<PathBuf> {
    let Some(setting) = &config.memory else {
        let is_for_notes = |folder: &PathBuf| config.team || pack::index_in(folder).exists();
        return listing.named(pack::NOTES).filter(is_for_notes);
    };
    let home = &listing.folder;
    let folder = paths::normalize(&home.join(setting));
    if folder.starts_with(home) && folder != *home {
        return Some(folder);
    }

    config.report_broken(
        Author::Project,
        Problem::unreadable(
            PROJECT_FILE,
            format!("`memory = {setting:?}` is ignored: it is not a folder inside the project"),
            "name outside folders under `sources` in your own config.toml",
        ),
    );
    None
}
