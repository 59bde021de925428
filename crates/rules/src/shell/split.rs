//! Cuts a shell line into its simple commands, in one pass.
//!
//! A guard must see a command in any line that a shell would run, and in time that grows only as
//! the line does. So this follows quotes, substitutions and heredocs, and never refuses a line. It
//! needn't know which command depends on which.

/// No more words, brackets and separators of a line are read.
const MOST_TOKENS: usize = 100_000;

/// A sum in `$((…))` ends within this many bytes.
const SUM_BYTES: usize = 200;

/// Words that may stand before a command.
const KEYWORDS: [&str; 11] =
    ["if", "then", "else", "elif", "do", "while", "until", "!", "{", "}", "coproc"];
const SPECIAL: [char; 15] =
    [' ', '\t', '\r', '\n', ';', '&', '|', '(', ')', '<', '>', '\\', '\'', '"', '`'];

#[derive(Default)]
pub(super) struct Simple {
    /// Without their quotes, and without the assignments and redirections.
    pub words: Vec<String>,
    /// The heredoc or the here-string that it reads.
    pub input: Option<String>,
    /// Whether the shell runs the substitutions in that.
    pub expands_input: bool,
    /// The file that it reads: `bash < deploy.sh`.
    pub input_file: Option<String>,
    /// The index of the command that is piped into it.
    pub fed_by: Option<usize>,
}

/// The commands, and what is left unread of a huge line.
pub(super) fn split(line: &str) -> (Vec<Simple>, &str) {
    let mut splitter = Splitter { rest: line, ..Splitter::default() };
    while let Some(sign) = splitter.rest.chars().next() {
        if splitter.tokens > MOST_TOKENS {
            break;
        } else if splitter.level.is_quoted {
            splitter.take_quoted(sign);
        } else {
            splitter.take(sign);
        }
    }
    splitter.end_word();
    (splitter.all, splitter.rest)
}

#[derive(Default)]
struct Splitter<'a> {
    rest: &'a str,
    all: Vec<Simple>,
    level: Level,
    /// The levels that the present one is nested in.
    outer: Vec<Level>,
    /// Those whose bodies start on the next line.
    heredocs: Vec<Heredoc>,
    tokens: usize,
}

/// The line itself, or what is inside `(…)`, `$(…)` or backticks.
#[derive(Default)]
struct Level {
    closer: Option<char>,
    /// Whether its words are no command, as in `names=(a b)`. Substitutions among them still run.
    is_data: bool,
    /// Whether it is within `$((…))`, where `<<` starts no heredoc.
    is_arithmetic: bool,
    /// The index of the command that is being read.
    command: Option<usize>,
    piped_from: Option<usize>,
    word: Option<String>,
    /// Whether any of that word was in quotes.
    had_quotes: bool,
    /// Whether we are inside double quotes.
    is_quoted: bool,
    expects: Expects,
}

/// What the next word is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Expects {
    #[default]
    Argument,
    File,
    InputFile,
    HereString,
    Delimiter,
}

struct Heredoc {
    delimiter: String,
    command: usize,
}

impl<'a> Splitter<'a> {
    /// `sign` is the next character, outside quotes.
    fn take(&mut self, sign: char) {
        match sign {
            ' ' | '\t' | '\r' => {
                self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
                self.end_word();
            }
            '\n' => {
                self.skip(1);
                self.end_command();
                self.read_heredocs();
            }
            '#' if self.level.word.is_none() => {
                self.skip(self.rest.find('\n').unwrap_or(self.rest.len()));
            }
            '\'' => self.take_single_quoted(),
            '"' => {
                self.skip(1);
                self.push("");
                (self.level.is_quoted, self.level.had_quotes) = (true, true);
            }
            '\\' => self.take_escape(),
            '`' | '(' | ')' => self.take_bracket(sign),
            '<' | '>' if self.level.is_arithmetic => _ = self.skip(1),
            '<' | '>' => self.take_redirection(),
            '&' if self.rest.starts_with("&>") => self.take_redirection(),
            ';' | '&' | '|' => self.take_separator(),
            _ => {
                let plain = self.skip(self.rest.find(SPECIAL).unwrap_or(self.rest.len()));
                self.push(plain);
            }
        }
    }

    /// `sign` is the next character, inside double quotes.
    fn take_quoted(&mut self, sign: char) {
        match sign {
            '"' => {
                self.skip(1);
                self.level.is_quoted = false;
            }
            '\\' if self.rest[1..].starts_with(['"', '\\', '$', '`', '\n']) => self.take_escape(),
            '`' => self.take_bracket(sign),
            '$' if self.rest.starts_with("$(") => {
                self.skip(1);
                self.take_bracket('(');
            }
            _ => {
                let first = sign.len_utf8();
                let more = self.rest[first..].find(['"', '\\', '`', '$']);
                let plain = self.skip(more.map_or(self.rest.len(), |length| first + length));
                self.push(plain);
            }
        }
    }

    fn take_single_quoted(&mut self) {
        self.skip(1);
        // In `$'it\'s'` a backslash escapes.
        let has_escapes = self.level.word.as_deref() == Some("$");
        let is_escaped = |at: usize| (at - self.rest[..at].trim_end_matches('\\').len()) % 2 == 1;
        let mut ends = self.rest.match_indices('\'').map(|(at, _)| at);
        let end = ends.find(|&at| !has_escapes || !is_escaped(at));
        let inside = self.skip(end.unwrap_or(self.rest.len()));
        self.skip(usize::from(end.is_some()));
        if has_escapes {
            self.level.word = None;
        }
        self.push(inside);
        self.level.had_quotes = true;
    }

    fn take_escape(&mut self) {
        let escape = self.skip(self.rest.ceil_char_boundary(2));
        if escape != "\\\n" {
            self.push(&escape[1..]);
            self.level.had_quotes = true;
        }
    }

    fn take_bracket(&mut self, sign: char) {
        self.skip(1);
        self.tokens += 1;
        if self.level.closer == Some(sign) && !self.level.is_quoted {
            self.end_word();
            self.level = self.outer.pop().unwrap_or_default();
        } else if sign == ')' {
            // It ends a pattern of `case`, which is no command.
            self.level.word = None;
            self.end_command();
        } else if sign == '(' && self.rest.starts_with(')') && !self.level.is_quoted {
            // `deploy() {`
            self.skip(1);
            self.level.word = None;
        } else {
            let inner = self.level_opened_by(sign);
            if sign == '`' {
                // What it prints is a word of the command around it.
                self.push("$");
            }
            self.outer.push(std::mem::replace(&mut self.level, inner));
        }
    }

    fn level_opened_by(&self, sign: char) -> Level {
        let follows = |last: char| {
            !self.level.is_quoted
                && self.level.word.as_ref().is_some_and(|word| word.ends_with(last))
        };
        let is_bare = sign == '(' && !follows('$') && !self.level.is_quoted;
        let is_arithmetic = sign == '(' && self.starts_sum() || is_bare && self.level.is_arithmetic;
        Level {
            closer: Some(if sign == '(' { ')' } else { sign }),
            is_data: is_arithmetic || is_bare && follows('='),
            is_arithmetic,
            ..Level::default()
        }
    }

    /// Whether the rest, behind one `(`, reads like that of `((1 + 2))`, and not of `((a) && b)`.
    fn starts_sum(&self) -> bool {
        let near = &self.rest[..self.rest.floor_char_boundary(SUM_BYTES)];
        near.starts_with('(') && near.lines().next().is_some_and(|line| line.contains("))"))
    }

    fn take_redirection(&mut self) {
        // The 2 of `2>&1`.
        self.level.word.take_if(|word| word.parse::<u8>().is_ok());
        self.end_word();
        let signs = self.rest.len() - self.rest.trim_start_matches(['<', '>', '&']).len();
        let operator = self.skip(signs);
        self.level.expects = match operator {
            // `<(sort a)`
            _ if self.rest.starts_with('(') => Expects::Argument,
            "<<" => Expects::Delimiter,
            "<<<" => Expects::HereString,
            "<" => Expects::InputFile,
            _ => Expects::File,
        };
        if self.rest.starts_with(if operator == "<<" { '-' } else { '|' }) {
            self.skip(1);
        }
    }

    fn take_separator(&mut self) {
        let signs = self.rest.len() - self.rest.trim_start_matches([';', '&', '|']).len();
        let is_pipe = matches!(self.skip(signs), "|" | "|&");
        self.end_word();
        let fed = self.level.command.filter(|_| is_pipe);
        self.end_command();
        self.level.piped_from = fed;
    }

    fn read_heredocs(&mut self) {
        for Heredoc { delimiter, command } in std::mem::take(&mut self.heredocs) {
            let mut length = 0;
            let mut lines = self.rest.split_inclusive('\n');
            let end = lines.find(|line| {
                let is_end = ends_heredoc(line.trim_start_matches('\t'), &delimiter);
                length += if is_end { 0 } else { line.len() };
                is_end
            });
            self.all[command].input = Some(self.skip(length).to_owned());
            self.skip(end.map_or(0, |line| line.len() - line.trim_start().len() + delimiter.len()));
        }
    }

    fn end_word(&mut self) {
        let Some(word) = self.level.word.take() else { return };
        self.tokens += 1;
        let had_quotes = std::mem::take(&mut self.level.had_quotes);
        let index = *self.level.command.get_or_insert_with(|| {
            self.all.push(Simple { fed_by: self.level.piped_from.take(), ..Simple::default() });
            self.all.len() - 1
        });

        let command = &mut self.all[index];
        match std::mem::take(&mut self.level.expects) {
            Expects::File => {}
            Expects::InputFile => command.input_file = Some(word),
            Expects::HereString => command.input = Some(word),
            Expects::Delimiter => {
                command.expands_input = !had_quotes;
                self.heredocs.push(Heredoc { delimiter: word, command: index });
            }
            Expects::Argument if self.level.is_data => {}
            // `function deploy { git push; }` and `time { git push; }`
            Expects::Argument if word == "{" && opens_group(&command.words) => {
                command.words.clear();
            }
            Expects::Argument => {
                let is_lead = KEYWORDS.contains(&word.as_str()) || is_assignment(&word);
                if !command.words.is_empty() || !is_lead {
                    command.words.push(word);
                }
            }
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.tokens += 1;
        self.level.command = None;
        self.level.expects = Expects::Argument;
    }

    fn push(&mut self, text: &str) {
        self.level.word.get_or_insert_default().push_str(text);
    }

    /// Takes `length` bytes off the rest, and returns them.
    fn skip(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.ceil_char_boundary(length));
        self.rest = rest;
        taken
    }
}

/// In `"$(cat <<EOF`, the brackets may close on the same line.
fn ends_heredoc(line: &str, delimiter: &str) -> bool {
    line.trim_end().trim_end_matches([')', '"']) == delimiter
}

fn opens_group(words: &[String]) -> bool {
    words.len() == 1 || words.first().is_some_and(|first| first == "function")
}

/// `ENV=prod`
pub(super) fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|sign| sign.is_alphanumeric() || "_+".contains(sign))
    };
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}
