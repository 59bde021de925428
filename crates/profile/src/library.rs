//! Where profiles are looked up by name.

use std::path::Path;

use memkit_core::paths::Fence;
use memkit_core::{BuiltInProfile, Env, Problem, disk, limits};

use crate::files::{self, File};
use crate::placeholders::Placeholders;

/// The stem of the file that holds the values for placeholders, beside the profiles.
const SETTINGS: &str = "settings";

/// The profile files, in the order of look-up.
pub struct Library {
    files: Vec<File>,
    built_in: &'static [BuiltInProfile],
}

impl Library {
    /// The project's profiles, then the user's, then the built-in ones.
    pub fn of_project(env: &Env, root: &Path, fence: &Fence) -> Self {
        let mut files = files::list(&root.join("profiles"), root, fence);
        files.extend(files::list(&env.config.join("profiles"), root, &Fence::Open));
        Self { files, built_in: env.profiles }
    }

    /// The profiles in one folder, and no others.
    pub fn in_folder(folder: &Path, root: &Path) -> Self {
        Self { files: files::list(folder, root, &Fence::Open), built_in: &[] }
    }

    /// The real path of every profile file inside the fence.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.real.as_deref().ok())
    }

    /// The name of each profile, in lower case and in order.
    pub fn names(&self) -> Vec<String> {
        let on_disk = self.files.iter().map(|file| file.stem.as_str());
        let built_in = self.built_in.iter().map(|profile| profile.name);
        let stems = on_disk.chain(built_in).filter(|&stem| stem != SETTINGS);

        let mut names: Vec<String> = stems.map(str::to_owned).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The values in `settings.yaml`, if there is one.
    pub fn settings(&self) -> Result<Placeholders, Problem> {
        Ok(self.load(SETTINGS, Placeholders::parse)?.unwrap_or_default())
    }

    /// Calls `parse` with the shown path and the text of the first file with this stem, if any.
    pub(crate) fn load<T>(
        &self,
        stem: &str,
        parse: fn(&str, &str) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        if let Some(file) = self.files.iter().find(|file| file.stem == stem) {
            let real = file.real.as_ref().map_err(|cause| cause.problem(&file.source))?;
            let yaml = disk::read(real, &file.source, limits::NOTE_BYTES)
                .map_err(Problem::hiding_memory)?;
            return parse(&file.source, &yaml).map(Some);
        }
        let built_in = self.built_in.iter().find(|profile| profile.name == stem);
        built_in.map(|profile| parse(&format!("built-in/{stem}.yaml"), profile.yaml)).transpose()
    }
}
