//! Whether a note says why.

use memkit_core::text;

/// With a space on each side, so that only whole words match.
const WORDS: [&str; 14] = [
    " why ",
    " because ",
    " reason ",
    " rationale ",
    " consequences ",
    " so that ",
    " otherwise ",
    " weil ",
    " warum ",
    " parce ",
    " pourquoi ",
    " porque ",
    " protože ",
    " proč ",
];
/// In Chinese, Japanese and Korean, where these don't stand between spaces.
const WORD_PARTS: [&str; 6] = ["原因", "因为", "为什么", "理由", "이유", "때문"];

/// Whether the text gives a reason: `**Why:** it is faster`, or `… because it is faster`.
pub fn has_reason(body: &str) -> bool {
    let words = text::spaced_words(body);
    WORDS.iter().any(|word| words.contains(word))
        || WORD_PARTS.iter().any(|part| body.contains(part))
}
