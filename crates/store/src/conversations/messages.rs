//! Which messages count in a search.
//!
//! A fork starts with a copy of another conversation, and only the oldest copy of a message counts.
//! What the agent still has in its context doesn't count at all, in whichever conversation it is.

use std::ops::Range;

use memkit_agent::transcript::Transcript;
use memkit_rank::Field;
use memkit_rank::conversations::Message;
use rapidhash::fast::{RapidHashMap, RapidHashSet};

use super::indexing;
use crate::cache::{Flags, Index};

/// The documents of one record.
struct Stretch {
    conversation: u32,
    /// Where it ends in its transcript.
    end: u64,
    docs: Range<u32>,
}

/// The messages that count, by conversation and in the order spoken.
pub(super) fn that_count(
    index: &Index,
    transcripts: &[Transcript],
    current_session: Option<&str>,
) -> Vec<Message> {
    let stretches = stretches(index, transcripts);
    let mut may_repeat = forks_and_originals(index, &stretches, transcripts.len());

    let mut seen = RapidHashSet::default();
    if let Some(session) = current_session
        && let Some(current) = transcripts.iter().position(|transcript| transcript.id == session)
    {
        seen = ids_in_context(index, &stretches, current as u32);
        may_repeat[current] = true;
    }

    let mut messages = Vec::with_capacity(index.slots());
    for Stretch { conversation, docs, .. } in stretches {
        for document in docs {
            let doc = index.doc(document);
            if doc.has(Flags::COMPACTION) {
                continue;
            }
            if may_repeat[conversation as usize] && !seen.insert(doc.as_message().id) {
                continue;
            }
            let by_user = doc.has(Flags::BY_USER);
            let words = doc.words_in(Field::Body);
            messages.push(Message { document, conversation, by_user, words });
        }
    }
    messages
}

/// The stretches that hold messages, by conversation and in the order spoken.
fn stretches(index: &Index, transcripts: &[Transcript]) -> Vec<Stretch> {
    let conversations: RapidHashMap<u64, u32> =
        transcripts.iter().map(indexing::key).zip(0..).collect();

    let mut stretches = Vec::new();
    for (record, docs) in index.live_records() {
        if !docs.is_empty() {
            let conversation = conversations[&record.key];
            stretches.push(Stretch { conversation, end: record.end.offset, docs });
        }
    }
    stretches.sort_by_key(|stretch| (stretch.conversation, stretch.end));
    stretches
}

/// For each of `count` conversations, whether it shares messages with another, so that the ids of
/// the rest needn't be remembered. A fork opens with a copy, so it is enough to look for openings.
fn forks_and_originals(index: &Index, stretches: &[Stretch], count: usize) -> Vec<bool> {
    let mut opened_by: RapidHashMap<u64, u32> = RapidHashMap::default();
    for own in stretches.chunk_by(|one, other| one.conversation == other.conversation) {
        let first = &own[0];
        opened_by.insert(index.doc(first.docs.start).as_message().id, first.conversation);
    }

    let mut shares = vec![false; count];
    for stretch in stretches {
        for number in stretch.docs.clone() {
            if let Some(&other) = opened_by.get(&index.doc(number).as_message().id)
                && other != stretch.conversation
            {
                shares[other as usize] = true;
                shares[stretch.conversation as usize] = true;
            }
        }
    }
    shares
}

/// The ids of a conversation's messages since its last compaction.
fn ids_in_context(index: &Index, stretches: &[Stretch], conversation: u32) -> RapidHashSet<u64> {
    let own = stretches.iter().filter(|stretch| stretch.conversation == conversation);
    let docs = own.flat_map(|stretch| stretch.docs.clone()).map(|number| index.doc(number));
    let in_context = docs.rev().take_while(|doc| !doc.has(Flags::COMPACTION));
    in_context.map(|doc| doc.as_message().id).collect()
}
