//! Where profiles are looked up, and how a profile's ancestors are gathered.

use memkit_core::disk;
use std::fs;
use std::path::{Path, PathBuf};

use memkit_core::paths::{self, Fence};
use memkit_core::{Env, Problem, limits};

use crate::Settings;
use crate::yaml::{self, Data, Node};

/// Longer chains of inheritance are refused.
const DEEPEST: usize = 64;
/// The values for placeholders, beside the profiles.
const SETTINGS: &str = "settings";

#[derive(Clone, Debug)]
pub struct Profile {
    /// The file's first key.
    pub name: String,
    pub source: String,
    /// The profiles that it inherits from, as written, each with its line.
    pub parents: Vec<(String, usize)>,
    pub(crate) tree: Node,
}

/// The profile files, in the order of look-up.
pub struct Library {
    files: Vec<File>,
    built_in: &'static [(&'static str, &'static str)],
}

struct File {
    /// Without the extension, in lower case.
    stem: String,
    source: String,
    real: Result<PathBuf, paths::OutOfBounds>,
}

impl Library {
    /// The project's profiles, then the user's, then the built-in ones.
    pub fn of_project(env: &Env, root: &Path, fence: &Fence) -> Self {
        let files = [(root, fence), (&env.config, &Fence::Open)]
            .into_iter()
            .flat_map(|(base, fence)| list(&base.join("profiles"), root, fence));
        Self { files: files.collect(), built_in: env.profiles }
    }

    /// The profiles in one folder, and no others.
    pub fn in_folder(folder: &Path, root: &Path) -> Self {
        Self { files: list(folder, root, &Fence::Open), built_in: &[] }
    }

    /// Every file that could be read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.real.as_deref().ok())
    }

    pub fn names(&self) -> Vec<String> {
        let stems = self
            .files
            .iter()
            .map(|file| file.stem.as_str())
            .chain(self.built_in.iter().map(|profile| profile.0));
        let mut names: Vec<String> =
            stems.filter(|&stem| stem != SETTINGS).map(str::to_owned).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The values in `settings.yaml`, if there is one.
    pub fn settings(&self) -> Result<Settings, Problem> {
        self.text(SETTINGS)?
            .map_or(Ok(Settings::default()), |(source, content)| Settings::parse(&source, &content))
    }

    /// The profile `name` and its ancestors, each before its parents.
    pub fn chain(&self, name: &str) -> Result<Vec<Profile>, Problem> {
        let mut done = Vec::new();
        self.visit(name, None, &mut Vec::new(), &mut done)?;
        Ok(done.into_iter().rev().map(|(_, profile)| profile).collect())
    }

    /// `asked` is the file and line that names this profile, and `path` the way there.
    fn visit(
        &self,
        name: &str,
        asked: Option<(&str, usize)>,
        path: &mut Vec<String>,
        done: &mut Vec<(String, Profile)>,
    ) -> Result<(), Problem> {
        let stem = name.to_lowercase();
        if done.iter().any(|known| known.0 == stem) {
            return Ok(());
        }
        let is_cycle = path.iter().any(|above| above.to_lowercase() == stem);
        path.push(name.to_uppercase());
        let chain = path.join(" → ");
        let (file, line) = asked.unwrap_or(("profiles", 1));
        let fail =
            |message: String, remedy: &str| Problem::new(file, line, message, remedy).hiding();
        if is_cycle || path.len() > DEEPEST {
            let cause = if is_cycle {
                "is a cycle".into()
            } else {
                format!("is deeper than the limit of {DEEPEST}")
            };
            return Err(fail(
                format!("the inheritance {chain} {cause}"),
                "remove one of its `inherits` relations",
            ));
        }
        let in_chain = |problem: Problem| Problem {
            message: format!("{} (chain: {chain})", problem.message),
            ..problem
        };
        let Some((source, content)) = self.text(&stem).map_err(in_chain)? else {
            return Err(in_chain(fail(
                format!("there is no profile `{name}`"),
                &format!("add {stem}.yaml, or choose one of: {}", self.names().join(", ")),
            )));
        };
        let profile = Profile::parse(source, &content).map_err(in_chain)?;
        for (parent, line) in &profile.parents {
            self.visit(parent, Some((&profile.source, *line)), path, done)?;
        }
        path.pop();
        done.push((stem, profile));
        Ok(())
    }

    /// The source and the text of the first file with this stem.
    fn text(&self, stem: &str) -> Result<Option<(String, String)>, Problem> {
        let Some(file) = self.files.iter().find(|file| file.stem == stem) else {
            return Ok(self
                .built_in
                .iter()
                .find(|profile| profile.0 == stem)
                .map(|profile| (format!("built-in/{stem}.yaml"), profile.1.to_owned())));
        };
        let real = file.real.as_ref().map_err(|cause| cause.problem(&file.source))?;
        Ok(Some((
            file.source.clone(),
            disk::read(real, &file.source, limits::NOTE_BYTES).map_err(Problem::hiding)?,
        )))
    }
}

fn list(folder: &Path, root: &Path, fence: &Fence) -> Vec<File> {
    let in_one = |folder: PathBuf| {
        let Ok(entries) = fs::read_dir(&folder) else { return Vec::new() };
        let real_folder = fence.resolve(&folder);
        let file = |entry: fs::DirEntry| {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
            let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml"))?.to_owned();
            let real = if entry.file_type().ok()?.is_symlink() {
                fence.resolve(&path)
            } else {
                real_folder.clone().map(|folder| folder.join(entry.file_name()))
            };
            Some(File { stem, source: paths::shown(root, &path), real })
        };
        let mut files: Vec<File> = entries.flatten().filter_map(file).collect();
        files.sort_by(|one, other| one.source.cmp(&other.source));
        files
    };
    [folder.to_owned(), folder.join("common")].into_iter().flat_map(in_one).collect()
}

impl Profile {
    fn parse(source: String, content: &str) -> Result<Self, Problem> {
        let fail = |line, message: &str, remedy: &str| {
            Problem::new(&source, line, message, remedy).hiding()
        };
        let file = yaml::parse(&source, content)?;
        let Some((name, tree)) =
            file.pairs().first().filter(|pair| matches!(pair.1.data, Data::Map(_))).cloned()
        else {
            return Err(fail(
                1,
                "holds no profile",
                "start it with `NAME:`, and indent the profile under that",
            ));
        };
        let relations = match tree.get("relations") {
            Some(Node { data: Data::List(relations), .. }) => &relations[..],
            Some(node) if !node.json().is_null() => {
                return Err(fail(
                    node.line,
                    "`relations` is not a list",
                    "write `- target: NAME`, then `type: inherits`",
                ));
            }
            _ => &[],
        };
        let mut parents = Vec::new();
        for relation in relations {
            match (
                relation.get("type").map(|node| (node.text().unwrap_or(""), node.line)),
                relation.get("target").and_then(Node::text),
            ) {
                (Some(("inherits", _)), Some(target)) => {
                    parents.push((target.to_owned(), relation.line))
                }
                (Some(("inherits", line)), None) => {
                    return Err(fail(line, "a relation has no target", "add `target: NAME`"));
                }
                (None | Some(("extends" | "overrides", _)), _) => {}
                (Some((other, line)), _) => {
                    return Err(fail(
                        line,
                        &format!("`{other}` is no type of relation"),
                        "write inherits, extends or overrides",
                    ));
                }
            }
        }
        Ok(Self { name, source, parents, tree })
    }

    /// How many lines its `observations` lists hold.
    pub fn observations(&self) -> usize {
        fn count(node: &Node) -> usize {
            let own = |(key, value): &(String, Node)| match &value.data {
                Data::List(items) if key.eq_ignore_ascii_case("observations") => items.len(),
                _ => count(value),
            };
            node.pairs().iter().map(own).sum()
        }
        count(&self.tree)
    }

    pub fn description(&self) -> &str {
        self.tree.get("description").and_then(Node::text).unwrap_or("")
    }
}
