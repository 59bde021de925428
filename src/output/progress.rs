//! A spinner or a bar on the terminal, for work that takes a while.

use std::io::IsTerminal;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that takes longer than this shows its progress.
const SHOW_DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`, with a spinner if it takes a while.
pub(crate) fn busy<T>(label: &str, work: impl FnOnce() -> T) -> T {
    with_progress(label, |_| work())
}

/// Runs `work` with a spinner, which becomes a bar once `work` reports `(done, total)`.
pub(crate) fn with_progress<T>(label: &str, work: impl FnOnce(&dyn Fn(u64, u64)) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(&|_, _| {});
    }
    let bar =
        ProgressBar::hidden().with_message(label.to_owned()).with_style(style("{spinner} {msg}"));

    let value = std::thread::scope(|scope| {
        // The sender is dropped when the work ends, even in a panic, which ends the wait.
        let (_working, finished) = mpsc::channel();
        let shown = bar.clone();
        scope.spawn(move || show_after_delay(&finished, &shown));

        work(&|done, total| {
            bar.set_style(style("{msg} {wide_bar} {percent}%"));
            bar.set_length(total);
            bar.set_position(done);
        })
    });
    bar.finish_and_clear();
    value
}

fn show_after_delay(finished: &Receiver<()>, bar: &ProgressBar) {
    if finished.recv_timeout(SHOW_DELAY) == Err(RecvTimeoutError::Timeout) {
        bar.set_draw_target(ProgressDrawTarget::stderr());
        bar.enable_steady_tick(TICK);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
