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
    /// As (name, YAML).
    built_in: &'static [BuiltInProfile],
}

/// The text of a file in the library.
pub(crate) struct Document {
    /// Its path, as it is shown.
    pub source: String,
    pub content: String,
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

    /// Every file that could be read.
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
        match self.read(SETTINGS)? {
            Some(file) => Placeholders::parse(&file.source, &file.content),
            None => Ok(Placeholders::default()),
        }
    }

    /// The first file with this stem.
    pub(crate) fn read(&self, stem: &str) -> Result<Option<Document>, Problem> {
        let Some(file) = self.files.iter().find(|file| file.stem == stem) else {
            return Ok(self.read_built_in(stem));
        };
        let real = file.real.as_ref().map_err(|cause| cause.problem(&file.source))?;
        let content =
            disk::read(real, &file.source, limits::NOTE_BYTES).map_err(Problem::hiding_memory)?;
        Ok(Some(Document { source: file.source.clone(), content }))
    }

    fn read_built_in(&self, stem: &str) -> Option<Document> {
        let yaml = self.built_in.iter().find(|profile| profile.name == stem)?.yaml;
        Some(Document { source: format!("built-in/{stem}.yaml"), content: yaml.to_owned() })
    }
}
