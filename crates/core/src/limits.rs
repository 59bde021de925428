//! The stated limits on input. `docs/privacy-and-limits.md` lists them for users.

const MIB: u64 = 1024 * 1024;

/// A note, a profile, a settings file, or text given to a command.
pub const NOTE_BYTES: u64 = 4 * MIB;
/// A file that holds many entries: a diary, an index, a list.
pub const LIST_BYTES: u64 = 64 * MIB;
/// Files in one folder of notes, sub-folders included.
pub const FILES: usize = 120_000;
/// One hook payload.
pub const PAYLOAD_BYTES: u64 = 64 * MIB;
/// What is read of each end of a prompt, and of a handoff for the briefing.
pub const PROMPT_END_BYTES: usize = 1 << 20;
/// One line of a transcript. Longer ones hold tool output or images, and are skipped.
pub const RECORD_BYTES: u64 = 16 * MIB;
/// All standing rules together, in UTF-16 units.
pub const STANDING_RULE_UNITS: usize = 4000;

/// How much a client loads of its own memory's index.
pub const OWN_INDEX_LINES: usize = 200;
pub const OWN_INDEX_CHARACTERS: usize = 25_000;
