//! The sources of time and randomness. Tests control both.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Instant, SystemTime};

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::domain::{Seconds, Timestamp};

/// A clock that moves only when its owner changes it. Both fields are in seconds.
#[derive(Default)]
pub struct ManualClock {
    /// Monotonic time since the Unix epoch.
    pub elapsed: AtomicI64,
    /// The offset of the system time from `elapsed`.
    pub skew: AtomicI64,
}

pub enum Clock {
    System { started: Instant },
    Manual(Arc<ManualClock>),
}

impl Clock {
    pub fn from_system() -> Self {
        Self::System { started: Instant::now() }
    }

    pub(super) fn now(&self) -> Timestamp {
        Timestamp(match self {
            Self::System { .. } => {
                SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64)
            }
            Self::Manual(clock) => clock.elapsed.load(Ordering::SeqCst) + self.get_skew().0,
        })
    }

    /// Returns the system time minus monotonic time. It changes when the system time is set, and
    /// when the machine resumes from suspension.
    pub(super) fn get_skew(&self) -> Seconds {
        Seconds(match self {
            Self::System { started } => self.now().0 - started.elapsed().as_secs() as i64,
            Self::Manual(clock) => clock.skew.load(Ordering::SeqCst),
        })
    }
}

/// Seeds one independent generator for each task.
pub struct RngSource(Mutex<StdRng>);

impl RngSource {
    pub fn from_entropy() -> Self {
        Self(Mutex::new(StdRng::from_rng(&mut rand::rng())))
    }

    pub fn from_seed(seed: u64) -> Self {
        Self(Mutex::new(StdRng::seed_from_u64(seed)))
    }

    pub(super) fn create_rng(&self) -> StdRng {
        StdRng::from_rng(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
