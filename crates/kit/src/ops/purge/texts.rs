//! Reads the files that a purge looks through, with no secret masked.

use std::path::Path;

use memkit_core::{disk, limits};
use memkit_pack::transaction::Transaction;

/// The text of a catalog's file as `transaction` leaves it. One that can't be read is empty.
pub(super) fn text_of(transaction: &mut Transaction, file: &Path) -> String {
    if transaction.changed().any(|changed| changed == file) {
        return transaction.text(file).unwrap_or_default();
    }
    disk::read(file, "", limits::LIST_BYTES).unwrap_or_default()
}
