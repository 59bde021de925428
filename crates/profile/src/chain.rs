//! Gathers a profile's ancestors.

use memkit_core::Problem;

use crate::library::Library;
use crate::profile::Profile;

/// Longer chains of inheritance are refused.
const MAX_DEPTH: usize = 64;

impl Library {
    /// The profile `name` and its ancestors, each once and before its parents. Of two parents, the
    /// one listed last comes first, as in the framework.
    pub fn chain(&self, name: &str) -> Result<Vec<Profile>, Problem> {
        let mut walk =
            Walk { library: self, trail: Vec::new(), done: Vec::new(), done_stems: Vec::new() };
        walk.visit(name, Mention { file: "profiles", line: 1 })?;
        Ok(walk.done.into_iter().rev().collect())
    }
}

/// A depth-first walk from a profile through its parents.
struct Walk<'a> {
    library: &'a Library,
    /// The names that lead to the profile being visited, in capitals.
    trail: Vec<String>,
    /// Each profile after its parents.
    done: Vec<Profile>,
    /// The file stems of `done`. A stem need not be the profile's name.
    done_stems: Vec<String>,
}

/// The place that names a profile, where a problem with finding it is reported.
#[derive(Clone, Copy)]
struct Mention<'a> {
    file: &'a str,
    line: usize,
}

impl Mention<'_> {
    fn problem(self, message: String, remedy: &str) -> Problem {
        Problem::new(self.file, self.line, message, remedy).hiding_memory()
    }
}

impl Walk<'_> {
    fn visit(&mut self, name: &str, mention: Mention) -> Result<(), Problem> {
        let stem = name.to_lowercase();
        if self.done_stems.contains(&stem) {
            return Ok(());
        }

        let is_cycle = self.trail.iter().any(|above| above.to_lowercase() == stem);
        self.trail.push(name.to_uppercase());
        if is_cycle {
            return Err(self.endless_chain("is a cycle", mention));
        }
        if self.trail.len() > MAX_DEPTH {
            return Err(
                self.endless_chain(&format!("is deeper than the limit of {MAX_DEPTH}"), mention)
            );
        }

        let profile = self.load(name, mention).map_err(|problem| self.with_trail(problem))?;
        for parent in &profile.parents {
            self.visit(&parent.name, Mention { file: &profile.source, line: parent.line })?;
        }

        self.trail.pop();
        self.done.push(profile);
        self.done_stems.push(stem);
        Ok(())
    }

    fn load(&self, name: &str, mention: Mention) -> Result<Profile, Problem> {
        let stem = name.to_lowercase();
        self.library.load(&stem, Profile::parse)?.ok_or_else(|| {
            let names = self.library.names().join(", ");
            let remedy = format!("add {stem}.yaml, or choose one of: {names}");
            mention.problem(format!("there is no profile `{name}`"), &remedy)
        })
    }

    fn endless_chain(&self, cause: &str, mention: Mention) -> Problem {
        let message = format!("the inheritance {} {cause}", self.shown_trail());
        mention.problem(message, "remove one of its `inherits` relations")
    }

    fn with_trail(&self, problem: Problem) -> Problem {
        let message = format!("{} (chain: {})", problem.message, self.shown_trail());
        Problem { message, ..problem }
    }

    fn shown_trail(&self) -> String {
        self.trail.join(" → ")
    }
}
