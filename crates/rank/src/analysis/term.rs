//! What a term is: the unit that an index stores and a prompt asks for.
//!
//! Most terms are stems, such as `migrat`. The others start with a [`Sigil`], and serve to find a
//! word that the prompt spells a little differently.

/// A word this long may be found despite one typo.
pub(crate) const LONG_WORD: usize = 7;
/// An affix holds this many letters, so a shorter word has no near misses.
pub(crate) const AFFIX_LETTERS: usize = 3;

/// The number of a term within one `Analyzer`.
pub type TermId = u32;

/// What a term weighs in a prompt, before its rarity is taken into account.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TermWeights {
    /// When some document holds the term.
    pub known: f32,
    /// When none does. This weight counts against every document.
    pub unknown: f32,
}

impl TermWeights {
    pub(crate) fn both(weight: f32) -> Self {
        Self { known: weight, unknown: weight }
    }
}

/// The first character of a term that is not a stem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(crate) enum Sigil {
    /// `~thumbnails`: a long English word as it was spelled.
    Spelled = b'~',
    /// `!rechnungen`: a word of a language that we have no stemmer for.
    Foreign = b'!',
    /// `^thu`: the key for spellings that start with these letters.
    Prefix = b'^',
    /// `$sli`: the key for spellings that end with these letters, last letter first.
    Suffix = b'$',
    /// `=merg`: a word that is a cue all by itself.
    WholeCue = b'=',
}

impl Sigil {
    fn symbol(self) -> char {
        char::from(self as u8)
    }

    /// The term that is made of this sigil and `letters`.
    pub(crate) fn term(self, letters: impl Iterator<Item = char>) -> String {
        std::iter::once(self.symbol()).chain(letters).collect()
    }
}

/// A term that records how a document spelled a word, taken apart.
pub(crate) struct Spelling<'a> {
    /// [`Sigil::Spelled`] or [`Sigil::Foreign`].
    pub sigil: Sigil,
    pub word: &'a str,
}

impl<'a> Spelling<'a> {
    /// `None` for a term of any other kind.
    pub(crate) fn parse(term: &'a str) -> Option<Self> {
        [Sigil::Spelled, Sigil::Foreign].into_iter().find_map(|sigil| {
            let word = term.strip_prefix(sigil.symbol())?;
            Some(Self { sigil, word })
        })
    }
}

/// The keys under which an index must file `term`, if it records a spelling.
///
/// One typo leaves either the start or the end of a long word intact, so one key still finds it.
pub fn affixes(term: &str) -> Option<[String; 2]> {
    let word = Spelling::parse(term)?.word;
    Some([prefix_key(word), suffix_key(word)])
}

/// Whether `term` is one of the keys that [`affixes`] gives.
pub fn is_affix(term: &str) -> bool {
    term.starts_with([Sigil::Prefix.symbol(), Sigil::Suffix.symbol()])
}

pub(crate) fn prefix_key(word: &str) -> String {
    Sigil::Prefix.term(word.chars().take(AFFIX_LETTERS))
}

pub(crate) fn suffix_key(word: &str) -> String {
    Sigil::Suffix.term(word.chars().rev().take(AFFIX_LETTERS))
}

#[cfg(test)]
mod tests {
    use super::affixes;

    #[track_caller]
    fn check(term: &str, expected: Option<[&str; 2]>) {
        assert_eq!(affixes(term), expected.map(|keys| keys.map(str::to_owned)));
    }

    #[test]
    fn only_spellings_are_filed_under_their_ends() {
        check("~thumbnails", Some(["^thu", "$sli"]));
        check("!копию", Some(["^коп", "$юип"]));
        check("thumbnail", None);
        check("^thu", None);
    }
}
