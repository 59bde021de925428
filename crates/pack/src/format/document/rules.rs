//! When another tool applies a rule, as its front matter says.

use memkit_core::{ListKey, When};

use crate::syntax::front_matter::FrontMatter;
use crate::syntax::values;

/// Adds what `globs`, `applyTo`, `alwaysApply` and `trigger` say. `paths` is a key of ours too.
pub(super) fn add_triggers(front: &FrontMatter, triggers: &mut When) {
    let keys = ["globs", "applyto"].into_iter().filter_map(|name| front.get(name));
    // Even in quotes, commas part the patterns.
    let patterns = keys.flat_map(|key| key.list()).flat_map(|value| values::list(&value));
    let windsurfs = front.get("trigger").map(|key| key.word());
    if windsurfs.as_deref().is_none_or(|trigger| trigger == "glob") {
        triggers[ListKey::Paths].extend(patterns.filter(|pattern| !pattern.is_empty()));
    }

    let always = front.get("alwaysapply").and_then(|key| values::truth(&key.word()));
    triggers.always |= always == Some(true) || windsurfs.as_deref() == Some("always_on");
}
