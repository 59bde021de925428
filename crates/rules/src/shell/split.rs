//! Cuts a shell line into its simple commands, in one pass.
//!
//! A guard must see a command in any line that a shell would run, and in time that grows only as
//! the line does. So this follows quotes, substitutions and heredocs, and never refuses a line. It
//! needn't know which command depends on which.

/// Splitting stops after this many words, brackets and separators.
const MAX_TOKENS: usize = 100_000;

/// An arithmetic expression, `$((…))`, is recognized only if it ends within this many bytes.
const MAX_ARITHMETIC_BYTES: usize = 200;

/// Words that may stand before a command.
const KEYWORDS: [&str; 11] =
    ["if", "then", "else", "elif", "do", "while", "until", "!", "{", "}", "coproc"];
const SPECIAL: [char; 15] =
    [' ', '\t', '\r', '\n', ';', '&', '|', '(', ')', '<', '>', '\\', '\'', '"', '`'];

#[derive(Default)]
pub(super) struct SimpleCommand {
    /// The command's words, unquoted, and without assignments and redirections.
    pub words: Vec<String>,
    /// The heredoc or here-string on standard input.
    pub input: Option<String>,
    /// Whether the shell runs the substitutions in `input`.
    pub expands_input: bool,
    /// The file on standard input: `bash < deploy.sh`.
    pub input_file: Option<String>,
    /// The index of the command that is piped into this one.
    pub piped_from: Option<usize>,
    /// The index of the command before this one, in its own shell or in one around it.
    pub follows: Option<usize>,
    /// The words such as `OUT=gen` before the command.
    pub assignments: Vec<String>,
    /// The files that its output is redirected to.
    pub output_files: Vec<OutputFile>,
}

pub(super) struct OutputFile {
    pub path: String,
    pub is_appended_to: bool,
}

/// The commands, and what is left unread of a huge line.
pub(super) fn split(line: &str) -> (Vec<SimpleCommand>, &str) {
    let mut splitter = Splitter { rest: line, ..Splitter::default() };
    while let Some(ch) = splitter.rest.chars().next() {
        if splitter.tokens > MAX_TOKENS {
            break;
        } else if splitter.level.is_quoted {
            splitter.take_quoted(ch);
        } else {
            splitter.take(ch);
        }
    }
    splitter.end_word();
    (splitter.all, splitter.rest)
}

#[derive(Default)]
struct Splitter<'a> {
    rest: &'a str,
    all: Vec<SimpleCommand>,
    level: Level,
    /// The levels that the present one is nested in.
    outer: Vec<Level>,
    /// The heredocs whose bodies start on the next line.
    heredocs: Vec<Heredoc>,
    tokens: usize,
}

/// The line itself, or what is inside `(…)`, `$(…)` or backticks.
#[derive(Default)]
struct Level {
    closer: Option<char>,
    /// Whether the words are data, as in `names=(a b)`. Substitutions among them still run.
    is_data: bool,
    /// Whether this level is within `$((…))`, where `<<` starts no heredoc.
    is_arithmetic: bool,
    /// The index of the command that is being read.
    command: Option<usize>,
    /// The index of the latest command of this level, or of those around it.
    latest: Option<usize>,
    piped_from: Option<usize>,
    word: Option<String>,
    /// Whether any part of `word` was quoted.
    had_quotes: bool,
    /// Whether we are inside double quotes.
    is_quoted: bool,
    next_word: NextWord,
}

/// What the next word is.
#[derive(Clone, Copy, Default, PartialEq)]
enum NextWord {
    #[default]
    Argument,
    OutputFile,
    AppendedFile,
    /// What follows `>&` or `<&`, which is mostly the number of an open file.
    Descriptor,
    InputFile,
    HereString,
    Delimiter,
}

struct Heredoc {
    delimiter: String,
    command: usize,
}

impl<'a> Splitter<'a> {
    /// `ch` is the next character, outside quotes.
    fn take(&mut self, ch: char) {
        match ch {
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
            '`' | '(' | ')' => self.take_bracket(ch),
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

    /// `ch` is the next character, inside double quotes.
    fn take_quoted(&mut self, ch: char) {
        match ch {
            '"' => {
                self.skip(1);
                self.level.is_quoted = false;
            }
            '\\' if self.rest[1..].starts_with(['"', '\\', '$', '`', '\n']) => self.take_escape(),
            '`' => self.take_bracket(ch),
            '$' if self.rest.starts_with("$(") => {
                self.skip(1);
                self.take_bracket('(');
            }
            _ => {
                let first = ch.len_utf8();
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

    fn take_bracket(&mut self, ch: char) {
        self.skip(1);
        self.tokens += 1;
        if self.level.closer == Some(ch) && !self.level.is_quoted {
            self.end_word();
            self.level = self.outer.pop().unwrap_or_default();
        } else if ch == ')' {
            // An unmatched `)` ends a pattern of `case`, which is no command.
            self.level.word = None;
            self.end_command();
        } else if ch == '(' && self.rest.starts_with(')') && !self.level.is_quoted {
            // `deploy() {`
            self.skip(1);
            self.level.word = None;
        } else {
            let inner = self.level_opened_by(ch);
            if ch == '`' || self.level.is_quoted {
                // The substitution's output is a word of the command around it.
                self.push("$");
            }
            if self.level.word.as_deref() == Some("$") && self.prints_own_folder() {
                self.push("PWD");
            }
            self.outer.push(std::mem::replace(&mut self.level, inner));
        }
    }

    /// Whether the substitution that starts here prints the shell's folder. An agent is mostly at
    /// the top of its repository.
    fn prints_own_folder(&self) -> bool {
        let commands = ["pwd", "git rev-parse --show-toplevel"];
        let mut rests = commands.iter().filter_map(|command| self.rest.strip_prefix(command));
        rests.any(|rest| rest.starts_with([')', '`']))
    }

    fn level_opened_by(&self, ch: char) -> Level {
        let follows = |last: char| {
            !self.level.is_quoted
                && self.level.word.as_ref().is_some_and(|word| word.ends_with(last))
        };
        let is_bare = ch == '(' && !follows('$') && !self.level.is_quoted;
        let is_arithmetic =
            ch == '(' && self.starts_arithmetic() || is_bare && self.level.is_arithmetic;
        Level {
            closer: Some(if ch == '(' { ')' } else { ch }),
            is_data: is_arithmetic || is_bare && follows('='),
            is_arithmetic,
            latest: self.level.latest,
            ..Level::default()
        }
    }

    /// Whether the rest, behind one `(`, reads like that of `((1 + 2))`, and not of `((a) && b)`.
    fn starts_arithmetic(&self) -> bool {
        let near = &self.rest[..self.rest.floor_char_boundary(MAX_ARITHMETIC_BYTES)];
        near.starts_with('(') && near.lines().next().is_some_and(|line| line.contains("))"))
    }

    fn take_redirection(&mut self) {
        // The 2 of `2>&1`.
        self.level.word.take_if(|word| word.parse::<u8>().is_ok());
        self.end_word();
        let length = self.rest.len() - self.rest.trim_start_matches(['<', '>', '&']).len();
        let operator = self.skip(length);
        self.level.next_word = match operator {
            // `<(sort a)`
            _ if self.rest.starts_with('(') => NextWord::Argument,
            "<<" => NextWord::Delimiter,
            "<<<" => NextWord::HereString,
            "<" => NextWord::InputFile,
            ">&" | "<&" => NextWord::Descriptor,
            ">>" | "&>>" => NextWord::AppendedFile,
            _ => NextWord::OutputFile,
        };
        if self.rest.starts_with(if operator == "<<" { '-' } else { '|' }) {
            self.skip(1);
        }
    }

    fn take_separator(&mut self) {
        let length = self.rest.len() - self.rest.trim_start_matches([';', '&', '|']).len();
        let is_pipe = matches!(self.skip(length), "|" | "|&");
        self.end_word();
        let source = if is_pipe { self.level.command } else { None };
        self.end_command();
        self.level.piped_from = source;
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
            self.all.push(SimpleCommand {
                piped_from: self.level.piped_from.take(),
                follows: self.level.latest.replace(self.all.len()),
                ..SimpleCommand::default()
            });
            self.all.len() - 1
        });

        let command = &mut self.all[index];
        match std::mem::take(&mut self.level.next_word) {
            NextWord::Descriptor if word == "-" || word.parse::<u8>().is_ok() => {}
            // In `[[ a > b ]]` it is a comparison.
            NextWord::OutputFile if command.words.first().is_some_and(|first| first == "[[") => {}
            kind @ (NextWord::OutputFile | NextWord::AppendedFile | NextWord::Descriptor) => {
                let is_appended_to = kind == NextWord::AppendedFile;
                command.output_files.push(OutputFile { path: word, is_appended_to });
            }
            NextWord::InputFile => command.input_file = Some(word),
            NextWord::HereString => command.input = Some(word),
            NextWord::Delimiter => {
                command.expands_input = !had_quotes;
                self.heredocs.push(Heredoc { delimiter: word, command: index });
            }
            NextWord::Argument if self.level.is_data => {}
            // `function deploy { git push; }` and `time { git push; }`
            NextWord::Argument if word == "{" && opens_group(&command.words) => {
                command.words.clear();
            }
            NextWord::Argument if !command.words.is_empty() => command.words.push(word),
            NextWord::Argument if is_assignment(&word) => command.assignments.push(word),
            NextWord::Argument if KEYWORDS.contains(&word.as_str()) => {}
            NextWord::Argument => command.words.push(word),
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.tokens += 1;
        self.level.command = None;
        self.level.next_word = NextWord::Argument;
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
        !name.is_empty() && name.chars().all(|ch| ch.is_alphanumeric() || "_+".contains(ch))
    };
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}
