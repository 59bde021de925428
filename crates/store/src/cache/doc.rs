//! The [`Doc`]: what is kept in memory of each entry, observation or message.
//!
//! All three share one layout. Only this file knows which field holds what: the rest of the crate
//! goes through [`EntryDoc`], [`MessageDoc`], the constructors and the accessors.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use memkit_core::{Kind, Link, Moment, SourceId, hash};
use memkit_rank::{Field, Lengths};

use super::block::BlockRange;

/// Every process reads all documents, so they are stored in their in-memory layout.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Doc {
    /// An entry's [`LinkHash`], or a message's id.
    name: u64,
    /// The [`LinkHash`] that an entry links to or 0, or a message's offset.
    link: u64,
    /// A [`Kind`], as a number.
    kind: u8,
    /// An entry's [`SourceId`] as a number, or an observation's distance. Lower is preferred.
    origin: u8,
    flags: Flags,
    /// A [`Moment`].
    moment: u32,
    /// An entry's place in its file, an observation's from the end, or a message's line.
    order: u32,
    pub lengths: Lengths,
    /// Where its entry is stored. A message has none, since the transcript holds its text.
    pub(super) entry: BlockRange,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Flags(u16);

bitflags::bitflags! {
    impl Flags: u16 {
        /// An index line that names a note.
        const POINTER = 1;
        const SUPERSEDED = 1 << 1;
        /// An open item that comes up by its triggers only, or one that is done.
        const UNRANKED = 1 << 2;
        /// A message that the user wrote.
        const BY_USER = 1 << 3;
        /// Not a message: marks the point at which the client compacted the conversation.
        const COMPACTION = 1 << 4;
        /// A current note that has neither cues nor a trigger.
        const UNTENDED = 1 << 5;
        /// Not an entry: records that the archive holds an item as finished.
        const FINISHED = 1 << 6;
        /// A fact with a last day, which may or may not have passed.
        const EXPIRES = 1 << 7;
        /// A current note that is neither a standing rule nor a told one, and so belongs in the
        /// briefing's index.
        const LISTED = 1 << 8;
        /// A note on how the user wants things done.
        const RULE = 1 << 9;
        /// A note with `told`, which is shown as one line.
        const TOLD = 1 << 10;
        /// A told rule that is provisional.
        const SAID_ONCE = 1 << 11;
        /// A private note that a learning pass wrote.
        const LEARNED = 1 << 12;
        const NEEDS_YES = 1 << 13;
    }
}

/// A hash of the key by which links refer to an entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LinkHash(u64);

impl LinkHash {
    /// The hash includes the source, so that a repository can't link to or supersede the user's
    /// notes.
    pub(crate) fn new(link: &Link, source: SourceId) -> Self {
        Self(hash(link.key()) ^ source as u64)
    }
}

/// A note, an item, a diary entry or an index line.
pub(crate) struct EntryDoc {
    pub name: LinkHash,
    /// An index line's note, or a superseded entry's successor.
    pub link: Option<LinkHash>,
    pub kind: Kind,
    pub source: SourceId,
    pub flags: Flags,
    pub moment: Moment,
    /// Its place among the entries of its file.
    pub order: u32,
}

/// A message of a conversation.
#[derive(Clone, Copy)]
pub(crate) struct MessageDoc {
    /// The message's id, which its copy in a forked conversation shares.
    pub id: u64,
    /// The byte offset in its transcript.
    pub offset: u64,
    /// Counted from 1.
    pub line: u32,
    pub moment: Moment,
    pub flags: Flags,
}

/// Orders documents whose scores are equal, the preferred one greatest: the most recent, then the
/// one from the nearer source, then the later in its file. Nothing in it depends on the cache.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Precedence {
    moment: u32,
    origin: Reverse<u8>,
    order: u32,
    name: u64,
}

/// What every document has.
impl Doc {
    pub(crate) fn is_kind(&self, kind: Kind) -> bool {
        self.kind == kind as u8
    }

    /// Whether it has any of `flags`.
    pub(crate) fn has(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    pub(crate) fn moment(&self) -> Moment {
        Moment(self.moment)
    }

    pub(crate) fn words_in(&self, field: Field) -> u32 {
        self.lengths[field as usize]
    }

    pub(crate) fn precedence(&self) -> Precedence {
        let Self { moment, origin, order, name, .. } = *self;
        Precedence { moment, origin: Reverse(origin), order, name }
    }
}

/// Entries.
impl Doc {
    pub(crate) fn of_entry(entry: EntryDoc) -> Self {
        Self {
            name: entry.name.0,
            link: entry.link.map_or(0, |name| name.0),
            kind: entry.kind as u8,
            origin: entry.source as u8,
            flags: entry.flags,
            moment: entry.moment.0,
            order: entry.order,
            ..Self::default()
        }
    }

    pub(crate) fn is_entry_from(&self, source: SourceId) -> bool {
        self.origin == source as u8
    }

    pub(crate) fn entry_order(&self) -> u32 {
        self.order
    }

    pub(crate) fn entry_name(&self) -> LinkHash {
        LinkHash(self.name)
    }

    /// The target of the entry's link. Without a link, a hash that matches no entry.
    pub(super) fn entry_link(&self) -> LinkHash {
        LinkHash(self.link)
    }
}

/// Observations.
impl Doc {
    /// A line of a profile. `distance` counts the steps of inheritance from the active profile, and
    /// `order` is the line's position among the observations of the whole chain.
    pub(crate) fn of_observation(kind: Kind, distance: u8, order: u32) -> Self {
        // Counted down, because of two equal observations the earlier is preferred.
        let order = u32::MAX - 1 - order;
        Self { kind: kind as u8, origin: distance, order, ..Self::default() }
    }

    pub(crate) fn observation_distance(&self) -> u8 {
        self.origin
    }
}

/// Messages.
impl Doc {
    pub(crate) fn of_message(message: MessageDoc) -> Self {
        Self {
            name: message.id,
            link: message.offset,
            kind: Kind::Conversation as u8,
            flags: message.flags,
            moment: message.moment.0,
            order: message.line,
            ..Self::default()
        }
    }

    pub(crate) fn as_message(&self) -> MessageDoc {
        MessageDoc {
            id: self.name,
            offset: self.link,
            line: self.order,
            moment: self.moment(),
            flags: self.flags,
        }
    }
}
