//! Patterns such as `src/**/*.{js,ts}`, matched in bounded time.

/// The matcher tries every combination of a pattern's braces, and their number multiplies.
const MAX_ALTERNATIVES: usize = 1000;

/// A pattern with too many alternatives matches nothing.
pub fn matches(pattern: &str, text: &str) -> bool {
    alternatives(pattern) <= MAX_ALTERNATIVES && fast_glob::glob_match(pattern, text)
}

/// What is wrong with `pattern`, if anything.
pub fn fault(pattern: &str) -> Option<String> {
    if alternatives(pattern) > MAX_ALTERNATIVES {
        return Some(format!("its braces give more than {MAX_ALTERNATIVES} alternatives"));
    }
    fast_glob::validate(pattern).err().map(|error| error.to_string())
}

/// An upper bound on the number of alternatives that the braces expand to.
fn alternatives(pattern: &str) -> usize {
    let choices = pattern.split('{').skip(1).map(|group| group.matches(',').count() + 1);
    choices.fold(1, usize::saturating_mul)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alternatives_are_bounded() {
        assert!(matches("{src,lib}/*.{js,ts}", "lib/a.ts"));
        let many = "{,,,,,,,,,}".repeat(9) + "b";
        assert!(!matches(&many, "a"));
        assert!(fault(&many).is_some());
    }
}
