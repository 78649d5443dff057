//! Long work: its progress bar, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::error::INTERRUPTED;
use crate::report::output::exit_without_drafts;
use crate::study::Progress;

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);
/// How long a command has to end by itself after Ctrl-C.
const GRACE: Duration = Duration::from_secs(1);
/// The same for one that then writes what it has.
const GRACE_TO_WRITE: Duration = Duration::from_secs(20);

static HAS_PARTIAL_RESULTS: AtomicBool = AtomicBool::new(false);
static PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);

pub fn stop_on_interrupt() {
    // Without the handler Ctrl-C still ends the process, and files are still whole.
    _ = ctrlc::set_handler(|| {
        PROGRESS.stop();
        thread::sleep(if HAS_PARTIAL_RESULTS.load(Relaxed) { GRACE_TO_WRITE } else { GRACE });
        exit_without_drafts(INTERRUPTED);
    });
}

/// From now on, Ctrl-C leaves the command time to write partial results.
pub fn allow_partial_results() {
    HAS_PARTIAL_RESULTS.store(true, Relaxed);
}

/// Does `work`, which Ctrl-C stops. If it takes long, a terminal shows a bar, or a count of the
/// jobs so far where their number is not known.
pub fn watched<T>(expected_jobs: Option<f64>, work: impl FnOnce(&Progress) -> T) -> T {
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel();
        if io::stderr().is_terminal() {
            scope.spawn(move || draw(expected_jobs, &done));
        }
        work(&PROGRESS)
    })
}

fn draw(expected_jobs: Option<f64>, done: &Receiver<()>) {
    let goes_on = |time| done.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    let jobs_before = PROGRESS.jobs();
    if !goes_on(PATIENCE) {
        return;
    }
    let template = match expected_jobs {
        Some(_) => "Simulating {bar:30} {percent}%, {human_pos} jobs",
        None => "Simulating {spinner} {human_pos} jobs, {elapsed}",
    };
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style);
    while goes_on(REDRAW) {
        let jobs = PROGRESS.jobs() - jobs_before;
        bar.update(|state| {
            // The forecast leaves out updates on launch, so it can be passed.
            state.set_len((expected_jobs.unwrap_or(0.0) as u64).max(jobs + jobs / 50));
            state.set_pos(jobs);
        });
    }
    bar.finish_and_clear();
}
