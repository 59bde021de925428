//! Finds the links to a note that could not follow it to a new name.

use std::path::{Path, PathBuf};

use memkit_core::{Entry, SourceId};
use memkit_pack::Project;
use memkit_pack::catalog::Catalog;
use memkit_pack::edits;
use walkdir::{DirEntry, WalkDir};

use crate::kit::Kit;

const EXTENSIONS: [&str; 4] = ["md", "mdx", "mdc", "markdown"];

/// A Markdown file of the repository that links to `note`, and is neither the pack's nor among the
/// `relinked`.
pub(super) fn outside_pack(
    kit: &Kit,
    catalog: &Catalog,
    note: &Entry,
    relinked: &[PathBuf],
) -> Option<PathBuf> {
    let (pack, root) = (kit.project.pack_or_default(), kit.project.tree()?);
    if note.id.source != SourceId::Project || !catalog.file_of(note).path.starts_with(root) {
        return None;
    }
    let archive = pack.archive();
    let is_ours = |file: &PathBuf| {
        catalog.files.get(&kit.shown(file)).is_some_and(|file| file.source.is_pack())
            || file.starts_with(&archive)
            || relinked.contains(file)
    };
    // A symlink, as `AGENTS.md` often is, is judged as the file that it leads to.
    let mut others =
        markdown_files(kit.project).filter(|file| !is_ours(file) && !file.is_symlink());
    others.find(|file| edits::links_to(pack.site(), file, &note.id.path))
}

/// The Markdown files that git doesn't ignore, or without git all that there are.
fn markdown_files(project: &Project) -> impl Iterator<Item = PathBuf> + use<> {
    let top = project.top();
    let arguments = ["ls-files", "--cached", "--others", "--exclude-standard"];
    let listed = project.checkout.as_ref().and_then(|checkout| checkout.try_run_git(&arguments));
    let files: Vec<PathBuf> = if let Some(names) = listed {
        names.iter().map(|name| top.join(name)).collect()
    } else {
        let walk = WalkDir::new(top).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| entry.file_name() != ".git");
        walk.flatten().map(DirEntry::into_path).collect()
    };
    files.into_iter().filter(|file| is_markdown(file))
}

fn is_markdown(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
