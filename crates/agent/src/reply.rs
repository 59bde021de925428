//! What memkit has to say to an event, before it is put into an agent's own form.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// The text for the model.
    pub context: Option<String>,
    pub verdict: Option<Verdict>,
    /// Short remarks for the user, which the model doesn't see.
    pub notices: Vec<String>,
}

/// A stop to a tool call, with its reason. There is no `Allow`: memkit never grants a permission.
#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// The user decides.
    Ask(String),
    Deny(String),
}

impl Verdict {
    pub fn reason(&self) -> &str {
        let (Self::Ask(reason) | Self::Deny(reason)) = self;
        reason
    }
}
