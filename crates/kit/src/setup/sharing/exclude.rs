//! Keeps a local set-up out of git's sight, by a block in the clone's `info/exclude`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use memkit_core::{Hint, disk, fail, limits, paths};
use memkit_pack::Checkout;
use memkit_pack::syntax::lines::{self, Gap};
use memkit_pack::transaction::Transaction;

use crate::kit::Kit;
use crate::setup::placement::Placement;

const END: &str = "# memkit: end";

/// Excludes from git all that `transaction` changes in the project. Fails if git tracks any of it.
pub(crate) fn hide_from_git(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let Some(checkout) = &kit.project.checkout else { return Ok(()) };
    let pack_home = kit.project.pack_or_default().home();
    let changed = transaction.changed().filter(|file| !file.starts_with(pack_home));
    // A changed file may be a link to a tracked one.
    let files: Vec<PathBuf> = changed.filter_map(paths::real).collect();
    let inside = files.iter().filter_map(|file| file.strip_prefix(&checkout.top).ok());
    let names: Vec<String> = inside.map(paths::slashed).collect();
    if names.is_empty() {
        return Ok(());
    }

    let arguments = ["ls-files", "--"].into_iter().chain(names.iter().map(String::as_str));
    let tracked = checkout.try_run_git(&Vec::from_iter(arguments));
    let mut present = names.iter().filter(|name| checkout.top.join(name).exists());
    if let (None, Some(name)) = (&tracked, present.next()) {
        bail!(
            "git can't say whether it tracks {name}, which a local set-up would change, so nothing \
            was written; see that `git status` works here"
        );
    }
    if let Some(tracked) = tracked.iter().flatten().next() {
        fail!(
            "git tracks {tracked}, which a local set-up would change, so nothing was written; take \
            it out of git with `git rm --cached`, or use {} for the hook",
            Hint::run("--global init")
        );
    }
    let text = read_exclude(checkout, transaction)?;
    let span = our_block(kit, checkout, &text);
    let earlier =
        text[span.clone().unwrap_or_default()].lines().filter(|line| line.starts_with('/'));
    let rules: BTreeSet<String> =
        earlier.map(str::to_owned).chain(names.iter().map(|name| exclude_rule(name))).collect();
    let block =
        format!("{}\n{}\n{END}\n", heading(kit, checkout), Vec::from_iter(rules).join("\n"));
    let written = match span {
        Some(span) => lines::replace(&text, span, &block),
        None => lines::insert(&text, text.len(), &block, Gap::None),
    };
    transaction.write(&checkout.exclude(), written)
}

/// Takes out what [`hide_from_git`] wrote.
pub(crate) fn show_to_git(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let Some(checkout) = hiding_checkout(kit) else { return Ok(()) };
    let text = read_exclude(checkout, transaction)?;
    match our_block(kit, checkout, &text) {
        Some(span) => transaction.write(&checkout.exclude(), lines::remove(&text, [span])),
        None => Ok(()),
    }
}

/// Takes out the rules for the files that `transaction` removes, unless another working tree has
/// them too.
pub(crate) fn drop_removed(kit: &Kit, transaction: &mut Transaction) -> Result<()> {
    let Some(checkout) = hiding_checkout(kit) else { return Ok(()) };
    let others = other_trees(kit);
    let mut removed: Vec<PathBuf> = transaction.changed().map(PathBuf::from).collect();
    removed.retain(|file| {
        matches!(transaction.read(file), Ok(None))
            && !others.iter().any(|root| in_tree(kit, file, root).exists())
    });
    let rules: Vec<String> =
        removed.iter().map(|file| exclude_rule(&paths::shown(&checkout.top, file))).collect();

    let text = read_exclude(checkout, transaction)?;
    let Some(span) = our_block(kit, checkout, &text) else { return Ok(()) };
    let mut kept: Vec<&str> = text[span.clone()].split_inclusive('\n').collect();
    kept.retain(|line| !rules.iter().any(|rule| rule == line.trim_end()));
    transaction.write(&checkout.exclude(), lines::replace(&text, span, &kept.concat()))
}

/// The project's root in each other working tree that has a hidden set-up. All the trees of a clone
/// share one `info/exclude`.
pub(crate) fn other_trees(kit: &Kit) -> Vec<PathBuf> {
    let files = hidden(kit);
    let is_ours = |file: PathBuf| {
        disk::read(&file, "", limits::NOTE_BYTES).is_ok_and(|text| text.contains("memkit"))
    };
    let mut roots = kit.project.all_roots().unwrap_or_default();
    roots.retain(|root| {
        *root != kit.project.working_root()
            && files.iter().any(|file| is_ours(in_tree(kit, file, root)))
    });
    roots
}

/// `file` of the working tree in use, in the one that has the project at `root`.
fn in_tree(kit: &Kit, file: &Path, root: &Path) -> PathBuf {
    root.join(paths::shown(&kit.project.working_root(), file))
}

/// The checkout, if the set-up is hidden from git.
fn hiding_checkout<'a>(kit: &Kit<'a>) -> Option<&'a Checkout> {
    if Placement::of(kit) == Placement::Hidden { kit.project.checkout.as_ref() } else { None }
}

fn read_exclude(checkout: &Checkout, transaction: &mut Transaction) -> Result<String> {
    let file = checkout.exclude();
    transaction.reach_also(file.parent().and_then(paths::real).into_iter().collect());
    transaction.text(&file)
}

/// The first line of our block. It names the project, since a repository may have several.
fn heading(kit: &Kit, checkout: &Checkout) -> String {
    let root = &kit.project.root;
    let inside = paths::shown(checkout.top_of(root).unwrap_or(root), root);
    format!("# memkit init --local, in /{inside}")
}

/// From our heading to the line that ends its rules.
fn our_block(kit: &Kit, checkout: &Checkout, text: &str) -> Option<Range<usize>> {
    let heading = heading(kit, checkout);
    let all = lines::scan(text);
    let mut from_heading = all.iter().skip_while(|line| line.text != heading);
    let first = from_heading.next()?;
    Some(first.start..from_heading.find(|line| line.text == END)?.end)
}

fn exclude_rule(name: &str) -> String {
    let mut rule = String::from("/");
    for c in name.chars() {
        if "\\*?[".contains(c) {
            rule.push('\\');
        }
        rule.push(c);
    }
    rule
}

/// The files that [`hide_from_git`] has hidden.
pub(crate) fn hidden(kit: &Kit) -> Vec<PathBuf> {
    let Some(checkout) = &kit.project.checkout else { return Vec::new() };
    let bytes = disk::read_bytes(&checkout.exclude(), limits::NOTE_BYTES).unwrap_or_default();
    let text = disk::decode(&bytes);
    let rules = text[our_block(kit, checkout, &text).unwrap_or_default()].lines();
    let names = rules.filter_map(|rule| Some(rule.strip_prefix('/')?.replace('\\', "")));
    names.map(|name| checkout.top.join(name)).collect()
}

/// The hidden files that git still sees, since a `!` rule in a `.gitignore` outranks ours.
pub fn seen_despite_exclude(kit: &Kit) -> Vec<String> {
    ls_files(kit, &["--others", "--exclude-standard"], &hidden(kit))
}

/// Whether git tracks any of `files`.
pub(crate) fn tracks_any(kit: &Kit, files: &[PathBuf]) -> bool {
    !ls_files(kit, &[], files).is_empty()
}

/// Those of `files` that `git ls-files` lists with these `options`.
fn ls_files(kit: &Kit, options: &[&str], files: &[PathBuf]) -> Vec<String> {
    let Some(checkout) = &kit.project.checkout else { return Vec::new() };
    let inside = files.iter().filter(|file| file.starts_with(&checkout.top));
    let names: Vec<String> = inside.map(|file| paths::slashed(file)).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    if names.is_empty() {
        return Vec::new();
    }
    checkout.run_git(&[&["ls-files"], options, &["--"], &names].concat())
}
