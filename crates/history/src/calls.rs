//! Tells whether two tool calls were sent in one reply. No hook payload says so.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use memchr::memmem;

use crate::reader;
use crate::record::Record;

/// The client writes its transcript about every 100 ms, so a call is not there when its hook starts.
const PATIENCE: Duration = Duration::from_millis(700);
const TAIL_BYTES: u64 = 8 << 20;

/// Whether the call `later` was sent before Claude could read the result of `earlier`. Where the
/// transcript doesn't tell, the answer is no.
pub fn in_same_reply(transcript: &Path, earlier: &str, later: &str) -> bool {
    let started = Instant::now();
    loop {
        let (mut replies, mut answered) = ([None, None], false);
        let each = |_, line: &[u8]| {
            let has = [earlier, later]
                .map(|id| memmem::find(line, format!("\"{id}\"").as_bytes()).is_some());
            if let Some(record) =
                has.contains(&true).then(|| serde_json::from_slice::<Record>(line).ok()).flatten()
            {
                answered |= has[0] && record.kind == "user";
                let reply = record
                    .message
                    .and_then(|message| message.id)
                    .filter(|_| record.kind == "assistant");
                for (slot, _) in
                    replies.iter_mut().zip(has).filter(|(_, has)| *has && reply.is_some())
                {
                    *slot = reply.map(str::to_owned);
                }
            }
            ControlFlow::Continue(())
        };
        drop(reader::lines(transcript, reader::tail(transcript, TAIL_BYTES), u64::MAX, each));
        match &replies {
            [first, Some(second)] => return first.as_ref() == Some(second),
            [first, None] if started.elapsed() > PATIENCE => return first.is_some() && !answered,
            _ => std::thread::sleep(Duration::from_millis(20)),
        }
    }
}
