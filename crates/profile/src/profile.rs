//! One [`Profile`], read from its file: `NAME: {description, relations, …any tree}`.

use memkit_core::Problem;

use crate::yaml::{self, Data, Node, Pair};

#[derive(Clone, Debug)]
pub struct Profile {
    /// The file's first key.
    pub name: String,
    /// The file's path, as it is shown.
    pub source: String,
    /// The profiles that it inherits from.
    pub parents: Vec<Parent>,
    pub(crate) tree: Node,
}

#[derive(Clone, Debug)]
pub struct Parent {
    /// The parent's name, in the letter case of the file.
    pub name: String,
    /// The line of the relation that names it.
    pub line: usize,
}

impl Profile {
    pub(crate) fn parse(source: &str, content: &str) -> Result<Self, Problem> {
        let file = yaml::parse(source, content)?;
        let first = file.pairs().first().filter(|pair| matches!(pair.value.data, Data::Map(_)));
        let Some(Pair { key: name, value: tree }) = first.cloned() else {
            let remedy = "start it with `NAME:`, and indent the profile under that";
            return Err(Problem::unreadable(source, "holds no profile", remedy));
        };

        let mut parents = Vec::new();
        for relation in relations(source, &tree)? {
            parents.extend(parent(source, relation)?);
        }
        Ok(Self { name, source: source.to_owned(), parents, tree })
    }

    /// How many lines its `observations` lists hold.
    pub fn observations(&self) -> usize {
        count_observations(&self.tree)
    }

    pub fn description(&self) -> &str {
        self.tree.get("description").and_then(Node::text).unwrap_or("")
    }
}

/// The pairs of a mapping, without the metadata keys `description` and `relations`.
pub(crate) fn content(node: &Node) -> impl Iterator<Item = &Pair> {
    node.pairs().iter().filter(|pair| !matches!(pair.key.as_str(), "description" | "relations"))
}

/// The items of `observations: […]`, if that is what `pair` is.
pub(crate) fn observations_in(pair: &Pair) -> Option<&[Node]> {
    match &pair.value.data {
        Data::List(items) if pair.key.eq_ignore_ascii_case("observations") => Some(items),
        _ => None,
    }
}

fn count_observations(node: &Node) -> usize {
    let counts = node.pairs().iter().map(|pair| match observations_in(pair) {
        Some(observations) => observations.len(),
        None => count_observations(&pair.value),
    });
    counts.sum()
}

fn relations<'a>(source: &str, tree: &'a Node) -> Result<&'a [Node], Problem> {
    let Some(node) = tree.get("relations") else { return Ok(&[]) };
    match &node.data {
        Data::List(relations) => Ok(relations),
        Data::Scalar(value) if value.is_null() => Ok(&[]),
        Data::Scalar(_) | Data::Map(_) => {
            let remedy = "write `- target: NAME`, then `type: inherits`";
            Err(Problem::new(source, node.line, "`relations` is not a list", remedy)
                .hiding_memory())
        }
    }
}

/// The parent that `{target: NAME, type: inherits}` names. The framework accepts two more types
/// and relations with none, and does nothing with them.
fn parent(source: &str, relation: &Node) -> Result<Option<Parent>, Problem> {
    let Some(kind) = relation.get("type") else { return Ok(None) };
    match kind.text().unwrap_or("") {
        "inherits" => {}
        "extends" | "overrides" => return Ok(None),
        other => {
            let message = format!("`{other}` is no type of relation");
            let remedy = "write inherits, extends or overrides";
            return Err(Problem::new(source, kind.line, message, remedy).hiding_memory());
        }
    }

    let Some(target) = relation.get("target").and_then(Node::text) else {
        let message = "a relation has no target";
        return Err(Problem::new(source, kind.line, message, "add `target: NAME`").hiding_memory());
    };
    Ok(Some(Parent { name: target.to_owned(), line: relation.line }))
}
