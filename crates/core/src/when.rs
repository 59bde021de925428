//! [`When`] an entry applies, apart from any entry: what is to be added to one.

use crate::entry::{Entry, Triggers};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct When {
    pub cues: Vec<String>,
    pub triggers: Triggers,
}

impl When {
    pub fn of_cues(cues: Vec<String>) -> Self {
        Self { cues, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Gives `entry` the part that it lacks.
    pub fn add_to(self, entry: &mut Entry) {
        let Self { cues, triggers } = self.missing_from(entry);
        entry.cues.extend(cues);
        let own = &mut entry.triggers;
        own.keywords.extend(triggers.keywords);
        own.paths.extend(triggers.paths);
        own.commands.extend(triggers.commands);
        own.always |= triggers.always;
        own.guard = own.guard.or(triggers.guard);
    }

    /// The part that `entry` lacks. A guard that it has stays as it is.
    pub fn missing_from(mut self, entry: &Entry) -> Self {
        let (new, old) = (&mut self.triggers, &entry.triggers);
        drop_known(&mut self.cues, &entry.cues);
        drop_known(&mut new.keywords, &old.keywords);
        new.paths.retain(|path| !old.paths.contains(path));
        new.commands.retain(|command| !old.commands.contains(command));
        new.always &= !old.always;
        new.guard = new.guard.filter(|_| old.guard.is_none());
        self
    }
}

fn drop_known(new: &mut Vec<String>, old: &[String]) {
    new.retain(|words| old.iter().all(|known| known.to_lowercase() != words.to_lowercase()));
}
