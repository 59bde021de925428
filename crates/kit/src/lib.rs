//! Everything that changes a project: setting it up, writing to its memory, and upkeep.
//!
//! Internal to memkit: nothing here is a stable interface. Each change is a function of a
//! [`Draft`](memkit_pack::draft::Draft), so it can be previewed, and run again if a file changed
//! meanwhile. It returns its one-line reply.

mod archive;
mod catalog;
pub mod close;
mod close_document;
pub mod cues;
pub mod doctor;
pub mod facts;
mod input;
pub mod journal;
pub mod prompts;
pub mod seed;
pub mod setup;
pub mod stats;
pub mod tidy;

use anyhow::{Context, Result, ensure};
use memkit_core::Env;
use memkit_pack::{Layout, Part, Project};

pub struct Kit<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    pub agent: &'a dyn memkit_agent::Agent,
    /// The text of a file under `kit/` or `skills/`, by its path.
    pub files: fn(&str) -> &'static str,
}

impl Kit<'_> {
    /// A file of the kit, with today's date.
    fn template(&self, name: &str) -> String {
        (self.files)(&format!("kit/{name}")).replace("YYYY-MM-DD", &self.env.today().to_string())
    }

    /// A file of the kit that is a Jinja template, filled in.
    fn render(&self, name: &str, values: serde_json::Value) -> Result<String> {
        let mut jinja = minijinja::Environment::new();
        jinja.set_syntax(
            minijinja::syntax::SyntaxConfig::builder()
                .trim_blocks(true)
                .keep_trailing_newline(true)
                .build()?,
        );
        jinja
            .render_str((self.files)(&format!("kit/{name}")), minijinja::value::Serde(values))
            .with_context(|| format!("can't fill in the template {name}"))
    }

    /// What a file that plays `part` starts with, if it has to be created.
    fn blank(&self, part: Part) -> String {
        match (memkit_pack::SEVEN.iter().find(|file| file.0 == part), &self.project.layout) {
            (Some(file), Layout::Seven) => self.template(&format!("seven/{}", file.1)),
            _ if part == Part::Waiting => self.template("WAITING.md"),
            _ if part == Part::Diary => "# Diary\n".into(),
            _ => String::new(),
        }
    }

    fn wiring(&self) -> memkit_agent::wiring::Wiring {
        use memkit_agent::wiring::Reach;
        self.agent.wiring(
            self.env,
            if self.project.global { Reach::User } else { Reach::Project(&self.project.root) },
        )
    }

    fn is_seed(&self) -> bool {
        matches!(self.project.layout, Layout::Seed(_))
    }

    /// The global pack is made when it is first written to. A project's needs `init`.
    pub fn require_pack(&self) -> Result<()> {
        ensure!(
            self.project.exists || self.project.global,
            "there is no memory pack in {}; run `memkit init` there first",
            self.project.root.display()
        );
        Ok(())
    }
}
