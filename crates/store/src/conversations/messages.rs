//! Selects the messages that a search considers.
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
struct Chunk {
    conversation: u32,
    /// Where it ends in its transcript.
    end: u64,
    docs: Range<u32>,
}

/// The searchable messages, by conversation and in the order spoken.
pub(super) fn searchable(
    index: &Index,
    transcripts: &[Transcript],
    current_session: Option<&str>,
) -> Vec<Message> {
    let chunks = chunks(index, transcripts);
    let mut may_repeat = forks_and_originals(index, &chunks, transcripts.len());

    let mut seen = RapidHashSet::default();
    if let Some(session) = current_session
        && let Some(current) = transcripts.iter().position(|transcript| transcript.id == session)
    {
        seen = ids_in_context(index, &chunks, current as u32);
        may_repeat[current] = true;
    }

    let mut messages = Vec::with_capacity(index.doc_count());
    for Chunk { conversation, docs, .. } in chunks {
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

/// The chunks that hold messages, by conversation and in the order spoken.
fn chunks(index: &Index, transcripts: &[Transcript]) -> Vec<Chunk> {
    let conversations: RapidHashMap<u64, u32> =
        transcripts.iter().map(indexing::key).zip(0..).collect();

    let mut chunks = Vec::new();
    for (record, docs) in index.live_records() {
        if !docs.is_empty() {
            let conversation = conversations[&record.key];
            chunks.push(Chunk { conversation, end: record.end.offset, docs });
        }
    }
    chunks.sort_by_key(|chunk| (chunk.conversation, chunk.end));
    chunks
}

/// For each of `count` conversations, whether it shares messages with another. Only those need
/// their ids tracked. A fork starts with a copy, so looking for first messages is enough.
fn forks_and_originals(index: &Index, chunks: &[Chunk], count: usize) -> Vec<bool> {
    let mut opened_by: RapidHashMap<u64, u32> = RapidHashMap::default();
    for group in chunks.chunk_by(|a, b| a.conversation == b.conversation) {
        let first = &group[0];
        opened_by.insert(index.doc(first.docs.start).as_message().id, first.conversation);
    }

    let mut shares = vec![false; count];
    for chunk in chunks {
        for number in chunk.docs.clone() {
            if let Some(&other) = opened_by.get(&index.doc(number).as_message().id)
                && other != chunk.conversation
            {
                shares[other as usize] = true;
                shares[chunk.conversation as usize] = true;
            }
        }
    }
    shares
}

/// The ids of a conversation's messages since its last compaction.
fn ids_in_context(index: &Index, chunks: &[Chunk], conversation: u32) -> RapidHashSet<u64> {
    let chunks = chunks.iter().filter(|chunk| chunk.conversation == conversation);
    let docs = chunks.flat_map(|chunk| chunk.docs.clone()).map(|number| index.doc(number));
    let in_context = docs.rev().take_while(|doc| !doc.has(Flags::COMPACTION));
    in_context.map(|doc| doc.as_message().id).collect()
}
