//! A [`Budget`]: how much text may be sent, in both of the measures that clients use.

use memkit_core::text::utf16_len;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// In UTF-16 units, as our settings and most clients count.
    pub units: usize,
    /// In UTF-8 bytes. Most scripts take several for each unit.
    pub bytes: usize,
}

impl Budget {
    pub(crate) fn of_units(units: usize) -> Self {
        Self { units, bytes: usize::MAX }
    }

    pub(crate) fn at_most(self, units: usize) -> Self {
        Self { units: self.units.min(units), ..self }
    }

    /// What is left after `length` ASCII characters.
    pub(crate) fn reserve(self, length: usize) -> Self {
        Self { units: self.units.saturating_sub(length), bytes: self.bytes.saturating_sub(length) }
    }

    /// What is left after `text`.
    pub(crate) fn without(self, text: &str) -> Self {
        Self {
            units: self.units.saturating_sub(utf16_len(text)),
            bytes: self.bytes.saturating_sub(text.len()),
        }
    }

    /// How many of the units `text` takes: its length, or more if it takes a larger share of the
    /// bytes. So texts whose costs fit the units fit the bytes too.
    pub(super) fn cost(self, text: &str) -> usize {
        utf16_len(text).max(text.len().saturating_mul(self.units).div_ceil(self.bytes.max(1)))
    }
}
