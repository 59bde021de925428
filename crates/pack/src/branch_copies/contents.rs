//! The entries of a pack's file that can have a copy, and the text of that copy.

use memkit_core::{Kind, text};

use crate::format::{self, Format, Item, list};

/// An entry in its file.
pub(crate) struct Original {
    /// For an entry that shares its file, its [`memkit_core::Entry::lasting_digest`].
    pub item: Option<u64>,
    /// The kind of list that the copy is read as. `None` for a note.
    pub list: Option<Kind>,
    /// `None` if the entry is done or superseded, and so needs no copy.
    pub text: Option<String>,
}

/// How a file of the pack holds its entries.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holding {
    /// The file is one entry: a note, or a team's open item.
    Whole(Format),
    Items(Format),
}

impl Holding {
    pub(crate) fn originals(self, content: &str) -> Vec<Original> {
        match self {
            Self::Whole(format) => {
                let items = format::parse(format, "", content).items;
                let is_in_force = items.iter().any(|item| item.entry.is_in_force());
                let list = if let Format::List(kind) = format { Some(kind) } else { None };
                vec![Original { item: None, list, text: is_in_force.then(|| content.to_owned()) }]
            }
            Self::Items(format) => {
                let original = |item: &Item| Original {
                    item: Some(item.entry.lasting_digest()),
                    list: Some(item.entry.kind),
                    text: item.entry.is_in_force().then(|| standalone(content, item)),
                };
                list_items(format, content).iter().map(original).collect()
            }
        }
    }

    /// The entry `item` in `content`. Of two with one text, that in force is meant.
    pub(crate) fn find(self, content: &str, item: Option<u64>) -> Option<Original> {
        let same = self.originals(content).into_iter().filter(|original| original.item == item);
        same.max_by_key(|original| original.text.is_some())
    }

    /// The digests of the items in `content`.
    pub(crate) fn digests(self, content: &str) -> Vec<u64> {
        let (Self::Whole(format) | Self::Items(format)) = self;
        list_items(format, content).iter().map(|item| item.entry.lasting_digest()).collect()
    }
}

fn list_items(format: Format, content: &str) -> Vec<Item> {
    let mut items = format::parse(format, "", content).items;
    items.retain(|item| item.entry.is_fact() || item.entry.kind == Kind::Waiting);
    items
}

/// The item as a list of its own: as it is written if that reads the same, or else as we write it.
fn standalone(content: &str, item: &Item) -> String {
    let entry = &item.entry;
    let as_written = text::unindented(&content[item.span.clone()]).trim_end().to_owned() + "\n";
    let reads_the_same = matches!(
        &format::parse(Format::List(entry.kind), "", &as_written).items[..],
        [read] if read.entry.body == entry.body && read.entry.when == entry.when
    );
    if reads_the_same { as_written } else { list::render(entry, item.weight) }
}
