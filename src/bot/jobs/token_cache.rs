//! The latest interaction token for each message that the bot may have to edit.
//!
//! An edit with a token needs no channel permission. Tokens are secrets, so they are never stored
//! in the database, and losing them loses no state.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::discord::InteractionToken;
use crate::domain::{MessageId, Seconds, Timestamp};

/// Discord's 15 minutes, less a margin.
const TOKEN_TTL: Seconds = Seconds::minutes(14);

struct CachedToken {
    token: InteractionToken,
    expires_at: Timestamp,
}

#[derive(Default)]
pub struct TokenCache(Mutex<HashMap<MessageId, CachedToken>>);

impl TokenCache {
    fn lock_entries(&self) -> MutexGuard<'_, HashMap<MessageId, CachedToken>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn insert_token(&self, message_id: MessageId, token: InteractionToken, now: Timestamp) {
        self.lock_entries().insert(message_id, CachedToken { token, expires_at: now + TOKEN_TTL });
    }

    pub fn remove_token(&self, message_id: MessageId) {
        self.lock_entries().remove(&message_id);
    }

    /// Returns the token for `message_id`, unless it has expired at `now`.
    pub fn get_token(&self, message_id: MessageId, now: Timestamp) -> Option<InteractionToken> {
        let entries = self.lock_entries();
        entries
            .get(&message_id)
            .filter(|entry| now < entry.expires_at)
            .map(|entry| entry.token.clone())
    }

    pub fn remove_expired(&self, now: Timestamp) {
        self.lock_entries().retain(|_, entry| now < entry.expires_at);
    }
}
