//! How the gateway reports its state to its owner.

use crate::domain::Timestamp;

/// Receives the gateway's interruptions and health checks. Its methods must not block.
pub trait GatewayObserver: Send + Sync + 'static {
    /// The observer's record of a health check in progress.
    type HealthCheck: Send;

    /// Called when interactions may have been missed: a session started, resumed or ended, a
    /// health check failed, or an interaction was dropped.
    fn report_interruption(&self);

    /// Called just before the heartbeat of a health check is sent at `now`.
    fn begin_health_check(&self, now: Timestamp) -> Self::HealthCheck;

    /// Called if `check` succeeds.
    fn complete_health_check(&self, check: Self::HealthCheck);

    /// Returns whether the next health check should start early, and clears that request.
    fn take_health_check_request(&self) -> bool;
}
