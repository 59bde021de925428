//! Which handoff a session knows, so that a close can tell when it replaces somebody else's.

use memkit_pack::handoff::Handoff;
use memkit_store::state::session::SessionFile;

use crate::kit::Kit;

/// A digest of the handoff that the calling session started from, or else of the one there now.
pub fn known_handoff(kit: &Kit) -> Option<u64> {
    own_session(kit).session.handoff.or_else(|| present_handoff(kit))
}

/// Records that the handoff there now is the calling session's own.
pub fn adopt_handoff(kit: &Kit) {
    let file = own_session(kit);
    let mut session = file.session.clone();
    session.handoff = present_handoff(kit);
    file.save(&session);
}

fn own_session(kit: &Kit) -> SessionFile {
    SessionFile::lock(kit.env, memkit_agent::shell_session(kit.env).as_deref())
}

fn present_handoff(kit: &Kit) -> Option<u64> {
    let handoff = Handoff::read(kit.project.pack_or_default()).ok()??;
    Some(handoff.digest())
}
