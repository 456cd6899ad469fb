//! The daily post's schedule: at most one post per local date, paused while nobody answers.

use jiff::tz::TimeZone;

use super::{ChannelId, Day, Language, MessageId, Seconds, Timestamp, named};

/// Discord's limit on the allowed mentions of one message.
pub const MAX_SUBSCRIBERS: usize = 100;

/// The number of consecutive unanswered posts that pauses the schedule.
const MAX_UNANSWERED_POSTS: u32 = 14;

/// Discord deduplicates a nonce for "a few minutes", so a later retry could post twice.
const RETRY_WINDOW: Seconds = Seconds::minutes(2);

/// The maximum difference between the dates of two time zones. A post dated further in the future
/// was made with an incorrect system time.
const MAX_ZONE_SPREAD_DAYS: i64 = 2;

named! {
    /// Why the last post failed.
    PostFailure {
        NoChannel = "no-channel",
        NoPermission = "no-permission",
        /// The channel is not in the guild's allowlist.
        NotAllowed = "not-allowed",
        Refused = "refused",
        /// The application is installed without a bot user.
        NoBotUser = "no-bot-user",
        /// No attempt within the retry window was confirmed, so the post may or may not exist.
        Unconfirmed = "unconfirmed",
    }
}

/// The latest day whose post was delivered, attempted or skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PostRecord {
    pub day: Day,
    pub channel_id: ChannelId,
    /// `None` until Discord confirms the post.
    pub message_id: Option<MessageId>,
    /// The time of the first attempt, or [`NEVER_SENT`].
    pub sent_at: Timestamp,
}

/// The `sent_at` of a skipped day.
const NEVER_SENT: Timestamp = Timestamp(0);

impl PostRecord {
    fn is_unconfirmed(&self) -> bool {
        self.message_id.is_none() && self.sent_at != NEVER_SENT
    }

    /// Returns whether the post is unconfirmed, and Discord would still deduplicate a retry.
    pub fn can_retry(&self, now: Timestamp) -> bool {
        self.is_unconfirmed() && now < self.sent_at + RETRY_WINDOW
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DailyPost {
    pub enabled: bool,
    pub channel_id: ChannelId,
    pub hour: i8,
    /// The fallback for a guild with no language setting.
    pub language: Language,
    /// The number of posts, failed ones included, since the last answer to a daily puzzle.
    pub unanswered_count: u32,
    pub last_failure: Option<PostFailure>,
    /// Retained while disabled, so that enabling the post again cannot post a date twice.
    pub last_post: Option<PostRecord>,
}

impl DailyPost {
    const DEFAULT_HOUR: i8 = 9;

    pub fn new(channel_id: ChannelId, language: Language) -> Self {
        let hour = Self::DEFAULT_HOUR;
        Self {
            enabled: true,
            channel_id,
            hour,
            language,
            unanswered_count: 0,
            last_failure: None,
            last_post: None,
        }
    }

    pub fn is_paused(&self) -> bool {
        self.unanswered_count >= MAX_UNANSWERED_POSTS
    }

    /// Returns whether the schedule pauses if the next post gets no answer.
    pub fn is_last_before_pause(&self) -> bool {
        self.unanswered_count + 1 >= MAX_UNANSWERED_POSTS
    }

    /// Returns the due time of the next post, which precedes `now` if today's is late, or `None` if
    /// the schedule is disabled or paused. Earlier days are skipped.
    pub fn get_due_time(&self, now: Timestamp, zone: &TimeZone) -> Option<Timestamp> {
        let today = now.to_day(zone);
        let completed_post = self.last_post.filter(|last_post| {
            !last_post.can_retry(now) && last_post.day <= today + MAX_ZONE_SPREAD_DAYS
        });
        let day = completed_post.map_or(today, |last_post| today.max(last_post.day + 1));
        (self.enabled && !self.is_paused()).then(|| day.to_timestamp(self.hour, 0, zone))
    }

    pub fn is_due(&self, now: Timestamp, zone: &TimeZone) -> bool {
        self.get_due_time(now, zone).is_some_and(|due_time| due_time <= now)
    }

    /// Returns the channel of the last post or, if there is none, of the next.
    pub fn get_last_channel_id(&self) -> ChannelId {
        self.last_post.map_or(self.channel_id, |last_post| last_post.channel_id)
    }

    /// Returns why the latest post failed, if it did.
    pub fn get_failure(&self, now: Timestamp) -> Option<PostFailure> {
        match self.last_post {
            Some(post) if post.is_unconfirmed() && !post.can_retry(now) => {
                Some(PostFailure::Unconfirmed)
            }
            _ => self.last_failure,
        }
    }

    /// Records that the post for `day` is about to be sent. Returns false for a retry.
    pub fn record_attempt(&mut self, day: Day, now: Timestamp) -> bool {
        let is_first_attempt = self.last_post.is_none_or(|last_post| last_post.day != day);
        if is_first_attempt {
            self.last_post = Some(PostRecord {
                day,
                channel_id: self.channel_id,
                message_id: None,
                sent_at: now,
            });
        }
        is_first_attempt
    }

    pub fn record_success(&mut self, message_id: MessageId) {
        self.last_post = self
            .last_post
            .map(|last_post| PostRecord { message_id: Some(message_id), ..last_post });
        (self.unanswered_count, self.last_failure) = (self.unanswered_count + 1, None);
    }

    /// Skips `day` because of `failure`. The next day's post is attempted as usual.
    pub fn record_failure(&mut self, day: Day, failure: PostFailure) {
        self.skip_day(day);
        (self.unanswered_count, self.last_failure) = (self.unanswered_count + 1, Some(failure));
    }

    /// Makes the day of an unconfirmed post due again.
    pub fn clear_attempt(&mut self) {
        if let Some(PostRecord { day, message_id: None, .. }) = self.last_post {
            self.skip_day(day - 1);
        }
    }

    /// Also ends a pause. If `enabled`, makes a failed post due again.
    pub fn set_enabled(&mut self, enabled: bool, now: Timestamp) {
        if enabled && self.get_failure(now).is_some() {
            self.clear_attempt();
            self.last_failure = None;
        }
        (self.enabled, self.unanswered_count) = (enabled, 0);
    }

    /// Resets `unanswered_count`. A paused schedule resumes on the day after `today`.
    pub fn record_answer(&mut self, today: Day) {
        if self.is_paused() && self.last_post.is_none_or(|last_post| last_post.day < today) {
            self.skip_day(today);
        }
        self.unanswered_count = 0;
    }

    fn skip_day(&mut self, day: Day) {
        self.last_post = Some(PostRecord {
            day,
            channel_id: self.channel_id,
            message_id: None,
            sent_at: NEVER_SENT,
        });
    }
}

/// A user's name with a count, such as their wins.
pub type NamedCount = (String, u32);

#[cfg(test)]
mod tests {
    use super::*;

    /// Simulates 2027 in half-hour steps, and returns the day and local hour of each post.
    fn simulate_year(hour: i8, get_zone_name: impl Fn(i64) -> &'static str) -> Vec<(Day, i8)> {
        let mut post = DailyPost { hour, ..DailyPost::new(ChannelId(1), Language::English) };
        let mut posts = Vec::new();
        for step in 0..365 * 48 {
            let now = Timestamp(1_798_761_600 + step * 1800);
            let zone = TimeZone::get(get_zone_name(step)).unwrap();
            if post.get_due_time(now, &zone).is_some_and(|due| due <= now) {
                post.record_attempt(now.to_day(&zone), now);
                post.record_success(MessageId(step));
                post.unanswered_count = 0;
                posts.push((now.to_day(&zone), now.to_local(&zone).hour()));
            }
        }
        posts
    }

    #[test]
    fn an_hour_that_daylight_saving_skips_or_repeats_still_has_one_post() {
        let posts = simulate_year(1, |_| "Europe/London");
        assert!(posts.len() == 365 && posts.is_sorted_by(|a, b| a.0 + 1 == b.0));
        let late_posts = posts.iter().filter(|post| post.1 != 1);
        let late_posts: Vec<_> =
            late_posts.map(|&(day, hour)| (day.to_date().to_string(), hour)).collect();
        assert_eq!(late_posts, [("2027-03-28".into(), 2)]);
    }

    #[test]
    fn no_change_of_zone_posts_a_day_twice() {
        let zones = ["Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Tokyo", "UTC"];
        let posts = simulate_year(9, |step| zones[step as usize / 131 % 4]);
        assert!(posts.len() > 300 && posts.is_sorted_by(|a, b| a.0 < b.0));
    }

    #[test]
    fn an_unconfirmed_post_is_retried_only_within_the_retry_window() {
        let (mut post, noon) = (DailyPost::new(ChannelId(1), Language::English), Timestamp(43_200));
        post.record_attempt(Day(0), noon);
        let due = |delay| post.get_due_time(noon + Seconds(delay), &TimeZone::UTC);
        assert_eq!([due(119), due(120)], [Some(Timestamp(9 * 3600)), Some(Timestamp(33 * 3600))]);
    }
}
