//! A line of PowerShell, rewritten as far as a POSIX shell would run the same programs.

use memkit_core::text;

pub(crate) fn as_posix(line: &str) -> String {
    let line = text::unix_lines(line);
    let mut rewritten = String::new();
    let mut rest = line.as_ref();
    while let Some(string) = HereString::first_in(rest) {
        rewritten += &rewrite_code(string.before);
        rewritten += &string.as_word();
        rest = string.after;
    }
    rewritten + &rewrite_code(rest)
}

/// In PowerShell a backtick escapes, a backslash separates a path, and braces hold commands.
fn rewrite_code(code: &str) -> String {
    let code = code.replace("`\n", " ").replace('\\', "/").replace("`\"", "\\\"");
    let code = code.replace('`', "").replace(['{', '}'], ";");
    // `$out = git push`
    code.replace(" = ", " ; ")
}

/// `@'` at the end of a line, up to `'@` at the start of one. Or the same with `"`.
struct HereString<'a> {
    before: &'a str,
    quote: char,
    text: &'a str,
    after: &'a str,
}

impl<'a> HereString<'a> {
    fn first_in(line: &'a str) -> Option<Self> {
        let (at, quote, inside) = line.match_indices('@').find_map(|(at, _)| {
            let quote = line[at + 1..].chars().next().filter(|ch| matches!(ch, '\'' | '"'))?;
            let inside = line[at + 2..].trim_start_matches([' ', '\t']);
            inside.starts_with('\n').then_some((at, quote, inside))
        })?;
        let (text, after) = inside.split_once(&format!("\n{quote}@"))?;
        Some(Self { before: &line[..at], quote, text, after })
    }

    /// In double quotes, `$(…)` runs in both shells.
    fn as_word(&self) -> String {
        if self.quote == '"' {
            format!("\"{}\"", self.text.replace(['`', '\\'], "").replace('"', "\\\""))
        } else {
            format!("'{}'", self.text.replace('\'', r"'\''"))
        }
    }
}
