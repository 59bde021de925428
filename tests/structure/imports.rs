//! Which file uses which, within each crate.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::sources::Source;

/// A path from a crate's folder, such as `["crates/pack/src", "format", "note"]`.
type ModulePath = Vec<String>;

pub(crate) struct Imports<'a> {
    by_file: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

pub(crate) struct Import<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

struct Module<'a> {
    file: &'a str,
    /// Every path that it names within its crate.
    named: Vec<ModulePath>,
    /// Those of them that it hands on, with `pub use`.
    re_exported: Vec<ModulePath>,
}

/// Gathers the paths that one file names.
#[derive(Default)]
struct Collector {
    here: ModulePath,
    named: Vec<ModulePath>,
    re_exported: Vec<ModulePath>,
}

impl<'a> Imports<'a> {
    pub(crate) fn of(sources: &'a [Source]) -> Self {
        let mut modules = BTreeMap::new();
        for source in sources {
            let mut collector =
                Collector { here: module_path(&source.path), ..Collector::default() };
            collector.visit_file(&syn::parse_file(&source.code).unwrap());
            let Collector { here, named, re_exported } = collector;
            modules.insert(here, Module { file: &source.path, named, re_exported });
        }

        let mut by_file = BTreeMap::new();
        for module in modules.values() {
            let mut used: BTreeSet<&str> =
                module.named.iter().map(|path| defining_file(&modules, path)).collect();
            used.remove(module.file);
            by_file.insert(module.file, used);
        }
        Self { by_file }
    }

    /// The imports of the files in `folder`.
    pub(crate) fn from(&self, folder: &str) -> impl Iterator<Item = Import<'a>> {
        let inside = self.by_file.iter().filter(move |(from, _)| from.starts_with(folder));
        inside.flat_map(|(&from, used)| used.iter().map(move |&to| Import { from, to }))
    }

    /// Some files of which each imports the next, and the last is the first.
    pub(crate) fn circle(&self) -> Option<Vec<&'a str>> {
        let mut cleared = BTreeSet::new();
        self.by_file.keys().find_map(|file| self.circle_from(vec![file], &mut cleared))
    }

    fn circle_from(
        &self,
        way: Vec<&'a str>,
        cleared: &mut BTreeSet<&'a str>,
    ) -> Option<Vec<&'a str>> {
        let (&file, before) = way.split_last()?;
        if let Some(start) = before.iter().position(|&earlier| earlier == file) {
            return Some(way[start..].to_vec());
        }
        if cleared.contains(file) {
            return None;
        }
        for &next in &self.by_file[file] {
            if let Some(circle) = self.circle_from([&way[..], &[next]].concat(), cleared) {
                return Some(circle);
            }
        }
        cleared.insert(file);
        None
    }
}

fn module_path(file: &str) -> ModulePath {
    let (folder, inside) = file.split_at(file.find("src/").unwrap() + "src".len());
    let names = inside.trim_end_matches(".rs").split('/').skip(1);
    let names = names.filter(|name| !["lib", "main", "mod"].contains(name));
    [folder].into_iter().chain(names).map(str::to_owned).collect()
}

/// The file in which the item at `path` stands, through any re-exports.
fn defining_file<'a>(modules: &BTreeMap<ModulePath, Module<'a>>, path: &[String]) -> &'a str {
    let length = (1..=path.len()).rfind(|&length| modules.contains_key(&path[..length])).unwrap();
    let module = &modules[&path[..length]];
    let re_export = module.re_exported.iter().find(|other| {
        let is_from_a_child = other.get(..=length).is_some_and(|child| modules.contains_key(child));
        is_from_a_child && other.last() == path.get(length)
    });
    re_export.map_or(module.file, |path| defining_file(modules, path))
}

impl Collector {
    /// Any path but one from `crate` or `super` is taken to start here. If it is another crate's,
    /// it then leads to no file but this one.
    fn add(&mut self, written: Vec<String>) {
        let mut path = self.here.clone();
        for name in written {
            match name.as_str() {
                "crate" => path.truncate(1),
                "super" => _ = path.pop(),
                "self" => {}
                _ => path.push(name),
            }
        }
        self.named.push(path);
    }

    fn add_tree(&mut self, mut start: Vec<String>, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => {
                start.push(path.ident.to_string());
                self.add_tree(start, &path.tree);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_tree(start.clone(), item);
                }
            }
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => {
                start.push(ident.to_string());
                self.add(start);
            }
            UseTree::Glob(_) => self.add(start),
        }
    }
}

impl Visit<'_> for Collector {
    fn visit_item_use(&mut self, item: &ItemUse) {
        let first = self.named.len();
        self.add_tree(Vec::new(), &item.tree);
        if !matches!(item.vis, Visibility::Inherited) {
            self.re_exported.extend_from_slice(&self.named[first..]);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Vec<String> = path.segments.iter().map(|part| part.ident.to_string()).collect();
        if ["crate", "super"].contains(&names[0].as_str()) && names.len() > 1 {
            self.add(names);
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.here.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.here.pop();
    }
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let sources = [
        ("src/lib.rs", "mod a; mod b; pub use b::B;"),
        ("src/a.rs", "use crate::B; pub struct A;"),
        ("src/b.rs", "pub struct B(super::a::A);"),
    ];
    let sources = sources.map(|(path, code)| Source { path: path.into(), code: code.into() });
    assert_eq!(Imports::of(&sources).circle().unwrap(), ["src/a.rs", "src/b.rs", "src/a.rs"]);
}
