//! An entry is changed where it lives. A change to its copy would be lost at the merge.

use anyhow::{Result, bail};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Project, branch_copies};

/// Fails if a copy would change while a branch or a worktree has its entry. A purge reaches all.
pub(super) fn check_untouched(project: &Project, transaction: &Transaction) -> Result<()> {
    let Some((folder, _)) = project.branch_copy_folder().filter(|_| !transaction.is_erasure())
    else {
        return Ok(());
    };
    let copies = transaction.drafts().filter(|draft| draft.path.starts_with(&folder));
    for copy in copies.filter(|copy| copy.before.is_some() && copy.is_changed()) {
        let home = branch_copies::Home::of_file(&copy.path);
        if !home.is_gone {
            bail!(
                "that entry lives {home}, and holds here through a copy, so nothing was written; \
                change it there, or here once it is merged"
            );
        }
    }
    Ok(())
}
