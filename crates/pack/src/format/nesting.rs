//! How a file's items are nested, and how they are to be once some of them have left.

use std::collections::{BTreeMap, HashSet};
use std::iter;
use std::ops::Range;

use super::item::Item;

/// Items are known by their first byte, as in [`Item::parent`].
pub(super) struct Nesting<'a> {
    items: BTreeMap<usize, &'a Item>,
    gone: HashSet<usize>,
}

impl<'a> Nesting<'a> {
    pub(super) fn of(all: &'a [Item], leaving: &[Item]) -> Self {
        let gone = leaving.iter().map(|item| item.span.start).collect();
        Self { items: all.iter().map(|item| (item.span.start, item)).collect(), gone }
    }

    /// For each item that stays, in the file's order, how many that stay it is nested in.
    pub(super) fn depths(&self) -> Vec<usize> {
        let depth = |item| self.lineage(item).skip(1).filter(|above| self.stays(above)).count();
        self.staying().map(depth).collect()
    }

    pub(super) fn keeps_child_of(&self, parent: &Item) -> bool {
        self.staying().any(|item| item.parent == Some(parent.span.start))
    }

    /// The white space in `content` that nests an item which stays in one that leaves.
    pub(super) fn surplus_indents(&self, content: &str) -> Vec<Range<usize>> {
        let indent_of = |item: &Item| indent(&content[item.span.clone()]);
        let mut surplus = Vec::new();
        for item in self.staying() {
            let steps = self.lineage(item).zip(self.lineage(item).skip(1));
            let width: usize = steps
                .filter(|(_, parent)| !self.stays(parent))
                .map(|(child, parent)| indent_of(child).saturating_sub(indent_of(parent)))
                .sum();

            let mut start = item.span.start;
            for line in content[item.span.clone()].split_inclusive('\n') {
                if width > 0 && !line.trim().is_empty() {
                    surplus.push(start..start + width.min(indent(line)));
                }
                start += line.len();
            }
        }
        surplus
    }

    pub(super) fn staying(&self) -> impl Iterator<Item = &'a Item> {
        self.items.values().copied().filter(|item| self.stays(item))
    }

    fn stays(&self, item: &Item) -> bool {
        !self.gone.contains(&item.span.start)
    }

    /// `item`, its parent, that one's parent, and so on.
    fn lineage(&self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        iter::successors(Some(item), |item| self.items.get(&item.parent?).copied())
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
