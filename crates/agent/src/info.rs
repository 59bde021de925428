//! [`AgentInfo`]: an agent's names, and what its client can do.

use memkit_core::Env;

use crate::wiring::Instructions;

/// What never changes about an agent.
pub struct AgentInfo {
    /// What `--agent` takes.
    pub id: &'static str,
    /// The program, as in "start a new Claude Code session".
    pub product: &'static str,
    /// The model, as in "Claude would get nothing".
    pub name: &'static str,
    pub capabilities: Capabilities,
    /// The files that the agent loads by itself at a session's start.
    pub instructions: Instructions,
    /// The environment variable that holds the session's id in the agent's shell.
    pub session_variable: Option<&'static str>,
    /// Other variables that the agent sets in its shell.
    pub shell_variables: &'static [&'static str],
}

impl AgentInfo {
    /// The id of the session whose shell runs this process, if it is one of this agent's.
    pub fn shell_session(&self, env: &Env) -> Option<String> {
        env.variable(self.session_variable?)?.to_str().map(str::to_owned)
    }

    /// Whether this process has a variable that the agent sets in its shell.
    pub(crate) fn has_marked(&self, env: &Env) -> bool {
        let mut names = self.session_variable.iter().chain(self.shell_variables);
        names.any(|name| env.variable(name).is_some())
    }
}

/// What a client can do with a reply. The hook makes up for the rest.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The client's limit on one hook's context in UTF-8 bytes. `Event::room` is its limit in
    /// UTF-16 units.
    pub context_bytes: usize,
    /// Whether a hook can have the user decide on a call.
    pub can_ask: bool,
    /// Whether context given before a call reaches the model. If not, it is given afterwards.
    pub has_context_before_calls: bool,
    /// Whether what is said at a start or at a call is still there when the session is resumed.
    /// A client without that also runs a start's hook side by side with the first prompt's.
    pub has_lasting_context: bool,
    /// Whether the answers of two hooks to a prompt are joined. If not, the last displaces the
    /// first.
    pub joins_answers: bool,
}

impl Capabilities {
    /// Full support, from which each client subtracts what it lacks.
    pub(crate) const ALL: Self = Self {
        context_bytes: usize::MAX,
        can_ask: true,
        has_context_before_calls: true,
        has_lasting_context: true,
        joins_answers: true,
    };
}
