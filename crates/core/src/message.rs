//! What a command tells its user. A [`Message`] keeps each command or option that it suggests as a
//! [`Hint`], which the command line and the MCP server print in their own terms.

use std::cell::RefCell;
use std::fmt::{self, Write};

use crate::entry::Kind;

const PROGRAM: &str = "memkit";

/// The reply to a command, or the text of a [`Failure`]. [`message!`](crate::message!) makes one.
#[derive(Clone, Debug, Default)]
pub struct Message {
    spans: Vec<Span>,
    /// What the suggested commands start with, if that is more than [`PROGRAM`].
    program: Option<&'static str>,
}

#[derive(Clone, Debug)]
enum Span {
    Text(String),
    Hint(Hint),
}

/// A suggested command or option. It has no `Display`, so that `format!` can't bake it into text.
#[derive(Clone, Debug)]
pub enum Hint {
    /// An option of the command that was run, without its dashes. A tool has it as an argument.
    Option(&'static str),
    /// The arguments of a `memkit` command. A word in capitals is for the user to fill in.
    Run(String),
    /// Like [`Self::Run`], for a command that ends its line and so needs no backticks.
    Line(String),
    /// The clause that says how to see all entries, or those of one kind.
    List(Option<Kind>),
    /// The command that shares the private entry with this id, which is quoted for a shell.
    Share(String),
    /// The command that takes back this change.
    Undo,
    /// Words that only apply in a shell, such as those on standard input.
    ShellOnly(&'static str),
}

/// An error with hints. [`fail!`](crate::fail) and [`usage!`](crate::usage) return one.
#[derive(Debug)]
pub struct Failure {
    pub message: Message,
    /// Whether the command was called the wrong way, which gives exit status 2.
    pub is_usage: bool,
}

/// What an operation can reply with, and what [`message!`](crate::message!) takes as an argument.
pub trait ToMessage {
    fn to_message(&self) -> Message;
}

impl Message {
    pub fn push(&mut self, more: impl ToMessage) {
        self.spans.extend(more.to_message().spans);
    }

    /// The same message, whose commands start with `program`, such as `memkit --global`.
    pub fn with_program(self, program: &'static str) -> Self {
        Self { program: Some(program), ..self }
    }

    /// The text, with each hint as `wording` gives it for the program.
    pub fn render(&self, wording: impl Fn(&Hint, &str) -> String) -> String {
        let render = |span: &Span| match span {
            Span::Text(text) => text.clone(),
            Span::Hint(hint) => wording(hint, self.program.unwrap_or(PROGRAM)),
        };
        self.spans.iter().map(render).collect()
    }
}

impl Hint {
    pub fn run(arguments: impl Into<String>) -> Self {
        Self::Run(arguments.into())
    }

    /// The hint as the command line words it.
    pub fn for_shell(&self, program: &str) -> String {
        match self {
            Self::Option(name) => format!("--{name}"),
            Self::Run(arguments) if arguments.starts_with("--global") => {
                format!("`{PROGRAM} {arguments}`")
            }
            Self::Run(arguments) => format!("`{program} {arguments}`"),
            Self::Line(arguments) => format!("{program} {arguments}"),
            Self::List(None) => format!("`{program} list` shows them all"),
            Self::List(Some(kind)) => format!("`{program} list --kind {kind}` shows them all"),
            Self::Share(id) => format!("`{program} edit {id} --shared`"),
            Self::Undo => format!("`{program} undo`"),
            Self::ShellOnly(words) => (*words).into(),
        }
    }
}

impl Failure {
    /// Has the commands that `error` suggests start with `program`.
    pub fn with_program(mut error: anyhow::Error, program: &'static str) -> anyhow::Error {
        if let Some(failure) = error.downcast_mut::<Self>() {
            failure.message.program = Some(program);
        }
        error
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message.render(Hint::for_shell))
    }
}

impl std::error::Error for Failure {}

impl<T: fmt::Display> ToMessage for T {
    fn to_message(&self) -> Message {
        Message { spans: vec![Span::Text(self.to_string())], program: None }
    }
}

impl ToMessage for Hint {
    fn to_message(&self) -> Message {
        Message { spans: vec![Span::Hint(self.clone())], program: None }
    }
}

impl ToMessage for Message {
    fn to_message(&self) -> Message {
        self.clone()
    }
}

/// Builds a message while `format_args!` runs: the text is written to it, and each argument adds
/// itself when its turn comes.
#[doc(hidden)]
#[derive(Default)]
pub struct Recorder(RefCell<Message>);

impl Recorder {
    pub fn argument(&self, value: &impl ToMessage) -> impl fmt::Display {
        fmt::from_fn(|_| {
            self.0.borrow_mut().push(value.to_message());
            Ok(())
        })
    }

    pub fn record(mut self: &Self, text: fmt::Arguments) -> Message {
        _ = self.write_fmt(text);
        self.0.take()
    }
}

impl Write for &Recorder {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.borrow_mut().push(text);
        Ok(())
    }
}

/// Like `format!`, for a [`Message`]. An argument may be a [`Hint`], or another message.
#[macro_export]
macro_rules! message {
    ($text:literal $(, $argument:expr)* $(,)?) => {{
        let recorder = $crate::Recorder::default();
        recorder.record(format_args!($text $(, recorder.argument(&$argument))*))
    }};
}

/// Like `bail!`, with the arguments of [`message!`](crate::message!).
#[macro_export]
macro_rules! fail {
    ($($text:tt)+) => {
        return Err($crate::Failure { message: $crate::message!($($text)+), is_usage: false }.into())
    };
}

/// Like [`fail!`](crate::fail), for a command that was called the wrong way.
#[macro_export]
macro_rules! usage {
    ($($text:tt)+) => {
        return Err($crate::Failure { message: $crate::message!($($text)+), is_usage: true }.into())
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_hints_are_reworded() {
        let title = "Drop --due {}";
        let message = message!("{title}: use {} in {}", Hint::Option("due"), "--due");
        assert_eq!(message.render(|_, _| "`due`".into()), "Drop --due {}: use `due` in --due");
    }
}
