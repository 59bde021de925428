//! Finds what is still to be done within free text.

use super::bullet::{Tick, bullet, check_box};
use super::lines::{self, Class};

/// The words of each line of `text` that is an open box, or that starts with `TODO`.
pub fn find(text: &str) -> Vec<&str> {
    let open = lines::scan(text).into_iter().filter(|line| line.class == Class::Text).map(|line| {
        let boxed = check_box(bullet(line.text.trim()).unwrap_or(line.text.trim()));
        let is_todo = || boxed.text.trim_start_matches('*').starts_with("TODO");
        boxed.tick.map_or_else(is_todo, |tick| tick != Tick::Ticked).then_some(boxed.text)
    });
    open.flatten().filter(|words| !words.is_empty()).collect()
}
