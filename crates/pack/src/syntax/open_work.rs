//! Finds what is still to be done within free text.

use super::bullet::{Tick, bullet, check_box};
use super::lines::{self, Class};

/// The words of each line of `text` that is an open box, or that starts with `TODO`.
pub fn find(text: &str) -> Vec<&str> {
    let mut open = Vec::new();
    for line in lines::scan(text).iter().filter(|line| line.class == Class::Text) {
        let boxed = check_box(bullet(line.text.trim()).unwrap_or(line.text.trim()));
        let is_todo = boxed.text.trim_start_matches('*').starts_with("TODO");
        if boxed.tick.map_or(is_todo, |tick| tick != Tick::Ticked) && !boxed.text.is_empty() {
            open.push(boxed.text);
        }
    }
    open
}
