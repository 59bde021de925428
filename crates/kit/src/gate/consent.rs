//! Only the user changes their own settings, which say whether learning may spend their tokens.

use anyhow::{Result, ensure};
use memkit_core::config::USER_FILE;
use memkit_core::{Env, paths};
use memkit_pack::transaction::Transaction;

/// Fails if the user's `config.toml` would change, by whatever name it is reached.
pub(super) fn check_untouched(env: &Env, transaction: &Transaction) -> Result<()> {
    let file = env.config.join(USER_FILE);
    let real = paths::real(&file);
    for draft in transaction.drafts().filter(|draft| draft.is_changed()) {
        ensure!(
            Some(&draft.real) != real.as_ref(),
            "nothing was written, since that would change {}, which only the user may edit",
            file.display()
        );
    }
    Ok(())
}
