//! Whether a text says why, and where its reason starts.

use crate::text;

/// The labels of a reason, as in `Why: …`, `**Reason:** …` or `## Rationale`.
pub const LABELS: [&str; 3] = ["why", "reason", "rationale"];
const BECAUSE: &str = " because ";
/// Other words that show a reason, though not where it starts.
const MARKERS: [&str; 10] = [
    "consequences",
    "so that",
    "otherwise",
    "weil",
    "warum",
    "parce",
    "pourquoi",
    "porque",
    "protože",
    "proč",
];
/// The markers in Chinese, Japanese and Korean, which aren't delimited by spaces.
const CJK_MARKERS: [&str; 6] = ["原因", "因为", "为什么", "理由", "이유", "때문"];

/// Whether `text` gives a reason: `**Why:** it is faster`, or `… because it is faster`.
pub fn is_given(text: &str) -> bool {
    let words = text::spaced_words(text);
    words.contains(BECAUSE)
        || LABELS.iter().chain(&MARKERS).any(|word| words.contains(&format!(" {word} ")))
        || CJK_MARKERS.iter().any(|marker| text.contains(marker))
}

/// What `text` states, and the reason for it, without its label. "Because" stays in the reason.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let lower = text.to_ascii_lowercase();
    let is_code = |at: usize| lower[..at].matches('`').count() % 2 == 1;
    let first = |form: String| {
        let (start, _) = lower.match_indices(&form).find(|&(at, _)| !is_code(at))?;
        Some((start, form.len()))
    };
    // The surest label decides, wherever it stands.
    let labelled = LABELS.iter().find_map(|label| {
        let forms =
            ["**{}:**", "**{}**:", "**{}**", "{}:", "# {}"].map(|form| form.replace("{}", label));
        forms.into_iter().filter_map(first).min_by_key(|&(start, _)| start)
    });
    let (start, length) = labelled.or_else(|| Some((lower.find(BECAUSE)?, 0)))?;
    Some((&text[..start], text[start + length..].trim()))
}

/// What `text` states, without its reason, its context and how to apply it.
pub fn claim(text: &str) -> &str {
    let claim = split(text).map_or(text, |(claim, _)| claim);
    let lower = claim.to_ascii_lowercase();
    let ends = [BECAUSE, "how to apply", "# context"].into_iter().filter_map(|end| lower.find(end));
    &claim[..ends.min().unwrap_or(claim.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_is_split_off_at_its_label_or_at_because() {
        for (text, stated, why) in [
            ("Use pnpm. Why: it is quick.", "Use pnpm. ", "it is quick."),
            ("Use pnpm. **Reason:** it is quick.", "Use pnpm. ", "it is quick."),
            ("Use pnpm. **Why**: it is quick.", "Use pnpm. ", "it is quick."),
            ("Use pnpm.\n# Rationale\nIt is quick.", "Use pnpm.\n", "It is quick."),
            ("Give a reason: one line. Why: it helps.", "Give a reason: one line. ", "it helps."),
            ("Add `why:` to it. Reason: it helps.", "Add `why:` to it. ", "it helps."),
            ("Use pnpm, because it is quick", "Use pnpm,", "because it is quick"),
        ] {
            assert_eq!(split(text), Some((stated, why)));
            assert_eq!(claim(text), stated);
            assert!(is_given(text), "{text}");
        }
    }

    #[test]
    fn a_reason_may_show_without_a_label() {
        for (text, expected) in [
            ("Use pnpm so that installs are quick", true),
            ("Nimm pnpm, weil es schnell ist", true),
            ("因为很快", true),
            ("Use pnpm", false),
            ("Use a reasonable timeout", false),
        ] {
            assert_eq!((is_given(text), split(text)), (expected, None), "{text}");
        }
    }
}
