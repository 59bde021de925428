//! A [`Source`] is a place that entries come from, as data: its files, and what we may do there.

use std::path::{Path, PathBuf};

use memkit_core::{Kind, SourceId, disk};
use strum::VariantArray;

use crate::archive::Archive;
use crate::documents::Documents;
use crate::format::{Format, cues};
use crate::handoff;
use crate::layout::Part;
use crate::pack::{ARCHIVE, ITEMS, Pack};
use crate::site::Site;

#[derive(Clone, Debug)]
pub struct Source {
    pub id: SourceId,
    pub site: Site,
    pub files: Vec<FileSet>,
    /// The paths in the notes folder that aren't notes: the layout's files and the item folder.
    pub not_notes: Vec<PathBuf>,
    pub maintainer: Maintainer,
}

#[derive(Clone, Debug)]
pub enum FileSet {
    File {
        path: PathBuf,
        format: Format,
    },
    /// The Markdown files in a folder and below. The name of each decides its format.
    Folder {
        path: PathBuf,
        contents: Contents,
    },
    /// The files, folders and globs that a project lists.
    Documents(Box<Documents>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents {
    Notes,
    /// Notes, and the files that gather old entries.
    Archive,
    /// Lists of open items, as a rule with one each.
    Items,
}

/// Who writes a source's files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Maintainer {
    Memkit,
    /// The agent, which loads only the start of their index.
    Agent,
    /// The user, for purposes of their own. `doctor` has no say in them.
    User,
}

impl Source {
    /// A pack's layout's files and its notes folder.
    pub fn of_pack(id: SourceId, pack: &Pack) -> Self {
        let mut files = Vec::new();
        let mut not_notes = Vec::new();
        for file in &pack.layout.files {
            let path = pack.path_of(file);
            files.extend(file.format.map(|format| FileSet::File { path: path.clone(), format }));
            if path.parent() != Some(pack.home()) {
                not_notes.push(path);
            }
        }
        if let Some(notes) = &pack.notes {
            files.push(FileSet::Folder { path: notes.clone(), contents: Contents::Notes });
        }
        Self { not_notes, ..Self::in_pack(id, pack, files) }.with_items(pack.item_folder())
    }

    fn with_items(mut self, folder: Option<PathBuf>) -> Self {
        if let Some(path) = folder {
            self.not_notes.push(path.clone());
            self.files.insert(0, FileSet::Folder { path, contents: Contents::Items });
        }
        self
    }

    /// The pack's handoffs, which only `search` and `show` take for entries.
    pub fn of_handoffs(pack: &Pack) -> Vec<Self> {
        let format = if pack.layout.has_seed() { Format::HandoffInSeed } else { Format::Handoff };
        let file = |path: &Path| FileSet::File { path: path.to_owned(), format };
        let shared = file(pack.slot_in_layout(Part::Handoff).path());
        let of_branches = handoff::of_branches(pack).iter().map(|path| file(path)).collect();
        vec![
            Self::in_pack(SourceId::Project, pack, vec![shared]),
            Self::in_pack(SourceId::Private, pack, of_branches),
        ]
    }

    /// The archive's lists, which tell the items that a merge has brought back.
    pub fn of_finished(pack: &Pack) -> Self {
        let folder = pack.archive();
        let mut files = Vec::new();
        if folder.exists() && pack.site().fence.resolve(&folder).is_ok() {
            for archive in Archive::VARIANTS {
                if let Format::List(kind) = archive.format() {
                    let path = folder.join(archive.file_name());
                    files.push(FileSet::File { path, format: Format::Finished(kind) });
                }
            }
            // In a team, it is a file that comes back, as after a squash merge.
            let open = pack.item_folder().into_iter().flat_map(|items| disk::entries(&items));
            let archived = open.map(|item| folder.join(ITEMS).join(item.file_name()));
            for path in archived.filter(|path| path.is_file()) {
                files.push(FileSet::File { path, format: Format::Finished(Kind::Waiting) });
            }
        }
        Self::in_pack(SourceId::Archive, pack, files)
    }

    pub(crate) fn of_branch_copies(copies: Vec<(PathBuf, Format)>, pack: &Pack) -> Self {
        let files = copies.into_iter().map(|(path, format)| FileSet::File { path, format });
        Self::in_pack(SourceId::Branch, pack, files.collect())
    }

    fn in_pack(id: SourceId, pack: &Pack, files: Vec<FileSet>) -> Self {
        let site = pack.site().clone();
        Self { id, site, files, not_notes: Vec::new(), maintainer: Maintainer::Memkit }
    }

    pub fn of_archive(pack: &Pack) -> Self {
        let items = pack.avoids_conflicts().then(|| pack.archive().join(ITEMS));
        let source = Self::in_pack(SourceId::Archive, pack, Vec::new());
        source.archived_in(pack.archive()).with_items(items)
    }

    /// The archive of this source, which is in the folder `path`.
    pub fn archived_in(&self, path: PathBuf) -> Self {
        let files = vec![FileSet::Folder { path, contents: Contents::Archive }];
        Self { id: SourceId::Archive, files, ..self.clone() }
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|set| match set {
            FileSet::Folder { path, .. } => Some(path.as_path()),
            FileSet::File { .. } | FileSet::Documents(_) => None,
        })
    }

    /// How a file at `file` would be read, if it would belong to this source.
    pub(crate) fn format_of(&self, file: &Path) -> Option<Format> {
        let is_no_note = self.not_notes.iter().any(|path| path == file);
        let mut sets =
            self.files.iter().filter(|set| !is_no_note || matches!(set, FileSet::File { .. }));
        sets.find_map(|set| set.format_of(file))
    }

    pub(crate) fn of_documents(documents: Documents, pack: &Pack) -> Self {
        let cues = FileSet::File { path: pack.cues_file(), format: Format::Cues };
        let files = vec![cues, FileSet::Documents(Box::new(documents))];
        Self { maintainer: Maintainer::User, ..Self::in_pack(SourceId::Documents, pack, files) }
    }

    /// The file of learning passes, if the private pack is in use.
    pub(crate) fn of_tended(pack: &Pack) -> Option<Self> {
        let private = pack.private_in_use()?;
        let file = FileSet::File { path: pack.tended_file()?, format: Format::Tended };
        Some(Self::in_pack(SourceId::Private, private, vec![file]))
    }

    /// A folder or a file in the user's own `sources`.
    pub(crate) fn of_listed(path: &Path, seen_from: &Site) -> Self {
        let mut source = Self::of_folder(SourceId::Listed, path, seen_from, Maintainer::User);
        if path.is_file() {
            source.files = vec![FileSet::File { path: path.to_owned(), format: Format::Document }];
        }
        source
    }

    /// A folder of notes that isn't the repository's to name, and so has no fence.
    pub(crate) fn of_folder(
        id: SourceId,
        path: &Path,
        seen_from: &Site,
        maintainer: Maintainer,
    ) -> Self {
        let files = vec![FileSet::Folder { path: path.to_owned(), contents: Contents::Notes }];
        Self { id, site: seen_from.unfenced(), files, not_notes: Vec::new(), maintainer }
    }
}

impl FileSet {
    /// How a file at `file` would be read, if it would belong to this set.
    pub(crate) fn format_of(&self, file: &Path) -> Option<Format> {
        match self {
            Self::File { path, format } => (path == file).then_some(*format),
            // Documents are never drafted.
            Self::Documents(_) => None,
            Self::Folder { path, contents } => {
                let inside = file.strip_prefix(path).ok()?;
                let mut names = inside.iter().map(|name| name.to_string_lossy()).enumerate();
                if names.any(|(depth, name)| is_skipped(&name, depth)) {
                    return None;
                }
                contents.format_of(&file.file_name()?.to_string_lossy())
            }
        }
    }
}

impl Contents {
    /// How a file with this name is read, if it is.
    pub(crate) fn format_of(self, name: &str) -> Option<Format> {
        let (stem, extension) = name.rsplit_once('.')?;
        let is_markdown =
            ["md", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        let is = |word: &str| stem.eq_ignore_ascii_case(word);
        if !is_markdown || is("_template") || stem == "WAKE-UP" || name == cues::FILE {
            return None;
        }

        Some(match (self, stem) {
            (Self::Items, _) if is("readme") => return None,
            (Self::Items, _) => Format::List(Kind::Waiting),
            _ if is("memory") || is("index") => Format::Index,
            (_, "DIARY") => Format::Diary,
            (_, "WAITING") => Format::List(Kind::Waiting),
            (Self::Archive, _) if stem.starts_with("mem_") => Format::Seed,
            (Self::Archive, _) => Archive::named(name).map_or(Format::Note, Archive::format),
            (Self::Notes, _) => Format::Note,
        })
    }
}

/// Whether a file or a folder, `depth` folders below the top of a set, is left out of it.
pub(crate) fn is_skipped(name: &str, depth: usize) -> bool {
    name.starts_with('.')
        || name == "node_modules"
        || depth == 0 && name.eq_ignore_ascii_case(ARCHIVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_place_decides_its_format() {
        for (contents, file, expected) in [
            (Contents::Notes, "memory/sub/a.Markdown", Some(Format::Note)),
            (Contents::Notes, "memory/sub/INDEX.md", Some(Format::Index)),
            (Contents::Notes, "memory/DIARY.md", Some(Format::Diary)),
            (Contents::Notes, "memory/diary.md", Some(Format::Note)),
            (Contents::Notes, "memory/old-diary.md", Some(Format::Note)),
            (Contents::Notes, "memory/sub/archive/a.md", Some(Format::Note)),
            (Contents::Notes, "memory/archive/a.md", None),
            (Contents::Notes, "memory/.trash/a.md", None),
            (Contents::Notes, "memory/_template.md", None),
            (Contents::Notes, "memory/a.png", None),
            (Contents::Notes, "docs/a.md", None),
            (Contents::Archive, "memory/old-diary.md", Some(Format::Diary)),
            (Contents::Archive, "memory/mem_ada.md", Some(Format::Seed)),
        ] {
            let set = FileSet::Folder { path: "memory".into(), contents };
            assert_eq!(set.format_of(Path::new(file)), expected, "{file}");
        }
    }
}
