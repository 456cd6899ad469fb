//! Makes every ping a notification with text.
//!
//! A notification quotes `content`, which a message with layout components cannot have. So a new
//! message with pings is sent as `content` and action rows, and its first edit gives it the layout.
//! One that is too large for that form pings nobody, and short ping messages follow it.

use super::{Message, count_utf16_units};
use crate::domain::UserId;

pub(super) const MAX_CONTENT_LENGTH: usize = 2000;
const MAX_PLAIN_ROWS: usize = 5;

/// The length of the mention of a 19-digit id, with a separator.
const MAX_MENTION_LENGTH: usize = 23;

fn format_mention(user_id: &UserId) -> String {
    format!("<@{user_id}>")
}

impl Message {
    /// Returns the `content` with which this message carries its own pings: `ping_text`, any
    /// mentions that the sections lack, and the sections. Returns `None` if it is too large.
    pub(super) fn format_ping_content(&self) -> Option<String> {
        if self.rows.len() > MAX_PLAIN_ROWS || !self.files.is_empty() {
            return None;
        }
        let mentions = self.pings.iter().map(format_mention);
        let missing =
            mentions.filter(|mention| !self.sections.iter().any(|text| text.contains(mention)));
        let heading = Vec::from_iter(self.ping_text.clone().into_iter().chain(missing)).join(" ");
        let paragraphs = [heading.as_str()].into_iter().chain(self.iter_visible_sections());
        let content = Vec::from_iter(paragraphs.filter(|text| !text.is_empty())).join("\n\n");
        (count_utf16_units(&content) <= MAX_CONTENT_LENGTH).then_some(content)
    }

    /// Returns short messages that deliver the pings of this one, each with `ping_text`. They are
    /// needed when it is written by an edit, which notifies nobody.
    pub fn build_ping_messages(&self) -> Vec<Self> {
        let text_length = self.ping_text.as_deref().map_or(0, count_utf16_units);
        let chunk_size = MAX_CONTENT_LENGTH.saturating_sub(text_length) / MAX_MENTION_LENGTH;
        let build_message = |user_ids: &[UserId]| {
            let words =
                self.ping_text.clone().into_iter().chain(user_ids.iter().map(format_mention));
            Self {
                pings: user_ids.to_vec(),
                private: self.private,
                ..Self::new(Vec::from_iter(words).join(" "))
            }
        };
        self.pings.chunks(chunk_size.max(1)).map(build_message).collect()
    }

    /// Returns the messages that must follow this new one, if it is too large to carry its pings.
    pub fn build_overflow_pings(&self) -> Vec<Self> {
        if self.pings.is_empty() || self.format_ping_content().is_some() {
            return Vec::new();
        }
        self.build_ping_messages()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_post(ping_count: i64) -> Message {
        Message {
            pings: (0..ping_count).map(|index| UserId(i64::MAX - index)).collect(),
            ping_text: Some("Solve it.".into()),
            ..Message::new("Puzzle")
        }
    }

    #[test]
    fn content_starts_with_the_ping_text_and_mentions_each_user_once() {
        let message = Message {
            pings: vec![UserId(1), UserId(2)],
            sections: vec!["<@1> plays".into()],
            ..build_post(0)
        };
        assert_eq!(message.format_ping_content().unwrap(), "Solve it. <@2>\n\n<@1> plays");
    }

    #[test]
    fn every_user_is_pinged_exactly_once_by_content_that_fits() {
        for ping_count in 1..=300 {
            let post = build_post(ping_count);
            let messages = [vec![post.clone()], post.build_overflow_pings()].concat();
            let mut pinged = Vec::new();
            for message in messages {
                let Some(content) = message.format_ping_content() else { continue };
                assert!(content.starts_with("Solve it."), "{content}");
                assert_eq!(content.matches("<@").count(), message.pings.len());
                pinged.extend(message.pings);
            }
            assert_eq!(pinged, post.pings);
        }
    }
}
