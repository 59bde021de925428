//! Rules that the user has told, as files.

use std::path::PathBuf;

use super::sandbox::Sandbox;

/// The body of a [`told_note`].
pub(crate) const REASON: &str = "The reason, at length.";

impl Sandbox {
    /// The folder of private notes, which is made if need be.
    pub(crate) fn private_notes(&self) -> PathBuf {
        self.ok("note 'Placeholder' --why 'it makes the folder' --private");
        let file = PathBuf::from(self.json("show placeholder")["source"].as_str().unwrap());
        self.ok("forget placeholder --purge --yes");
        file.parent().unwrap().to_owned()
    }

    /// The short id of the note that `words` name.
    pub(crate) fn short_id(&self, words: &str) -> String {
        self.json(&format!("show '{words}'"))["short_id"].as_str().unwrap().to_owned()
    }
}

/// The text of a note with this title and these lines of front matter.
pub(crate) fn told_note(title: &str, keys: &str) -> String {
    format!("---\nname: {title}\ntype: feedback\n{keys}\n---\n{REASON}\n")
}
