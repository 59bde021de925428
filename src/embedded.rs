//! The skills and the example pack, embedded so that the program needs no files beside it.

use include_dir::{Dir, include_dir};
use memkit_kit::setup::Skill;

pub(crate) static EXAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/example");

macro_rules! skills {
    ($($name:literal),+) => {
        &[$(Skill {
            name: $name,
            text: include_str!(concat!("../plugin/skills/", $name, "/SKILL.md")),
        }),+]
    };
}

pub(crate) const SKILLS: &[Skill] = skills!["close-session", "remember", "tend-memory", "set-up"];
