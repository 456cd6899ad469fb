//! The buffered output of `judge`.

use std::io::{self, BufWriter, Stdout};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::BUFFER_BYTES;

const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// Reading the clock costs about a third of a simple case, so it is read once in this many polls.
const POLLS_PER_CLOCK_READ: u64 = 16;

/// Buffered standard output, shared with the solver's progress callback.
#[derive(Clone)]
pub struct Output(Arc<Mutex<BufWriter<Stdout>>>);

impl Output {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()))))
    }

    pub fn lock_writer(&self) -> MutexGuard<'_, BufWriter<Stdout>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drops the buffered answers without writing them.
    pub fn discard_buffer(&self) {
        let writer = std::mem::replace(&mut *self.lock_writer(), BufWriter::new(io::stdout()));
        let _ = writer.into_parts();
    }
}

/// Limits the time for which a run of slow cases keeps its answers in the buffer.
pub struct FlushTimer {
    poll_count: u64,
    last_flush: Instant,
}

impl FlushTimer {
    pub fn new() -> Self {
        Self { poll_count: 0, last_flush: Instant::now() }
    }

    /// Returns whether a flush is due, and if so restarts the interval.
    pub fn poll_due(&mut self) -> bool {
        self.poll_count += 1;
        let is_due = self.poll_count.is_multiple_of(POLLS_PER_CLOCK_READ)
            && self.last_flush.elapsed() > FLUSH_INTERVAL;
        if is_due {
            self.last_flush = Instant::now();
        }
        is_due
    }
}
