//! The project's source files, without their tests.

use std::path::Path;
use std::sync::LazyLock;

use walkdir::WalkDir;

pub(crate) struct Source {
    /// From the project's root, with forward slashes.
    pub path: String,
    /// All that stands above its `mod tests { … }`.
    pub code: String,
}

pub(crate) fn sources() -> &'static [Source] {
    static SOURCES: LazyLock<Vec<Source>> = LazyLock::new(read_all);
    &SOURCES
}

fn read_all() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["src", "crates"].into_iter().flat_map(|folder| WalkDir::new(root.join(folder)));

    let mut sources = Vec::new();
    for file in files.flatten() {
        let path = file.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        let is_test = file.file_name().to_string_lossy().starts_with("test");
        if path.contains("src/") && path.ends_with(".rs") && !is_test {
            let text = std::fs::read_to_string(file.path()).unwrap().replace('\r', "");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            sources.push(Source { path, code });
        }
    }
    assert!(sources.len() > 100, "the source was not found");
    sources
}

impl Source {
    pub(crate) fn is_in(&self, place: &str) -> bool {
        self.path.starts_with(place)
    }
}
