//! Records what members see, for a snapshot and for the gallery in `target/tmp/gallery/`.
//!
//! Each feature's `screens.rs` has a scenario, which runs once in each language.

use std::cell::RefCell;

use serde_json::Value;

use crate::discord::{Member, Message};
use crate::gallery::Gallery;
use crate::harness::{START_TIME, TestBot};

/// A bot whose members all have one locale, and the screens that they have seen.
pub struct ScreenRecorder {
    pub bot: TestBot,
    pub ada: Member,
    pub bob: Member,
    pub admin: Member,
    screens: RefCell<Vec<Message>>,
}

/// Presses the first button whose `custom_id` contains `id_part`, whatever its label.
pub async fn press_by_id(member: &Member, message: &Message, id_part: &str) -> Message {
    let ids = message.list_controls().into_iter().map(|mut control| control["custom_id"].take());
    let id = ids.filter_map(|id| id.as_str().map(str::to_owned)).find(|id| id.contains(id_part));
    let id = id.unwrap_or_else(|| panic!("no {id_part} in {message}"));
    member.send_component(message, &id, None).await.message
}

/// The methods that return a message also record it.
impl ScreenRecorder {
    pub fn record_screen(&self, message: Message) -> Message {
        self.screens.borrow_mut().push(message.clone());
        message
    }

    pub async fn run_command(&self, member: &Member, command: &str, options: Value) -> Message {
        // A screen links to a board only once the bot has stored that message's id.
        self.bot.wait_for_idle().await;
        self.record_screen(member.run_command(command, options).await)
    }

    pub async fn press_button(&self, member: &Member, message: &Message, id_part: &str) -> Message {
        self.record_screen(press_by_id(member, message, id_part).await)
    }

    /// Returns the latest public message in `channel` with a `custom_id` that contains `id_part`.
    pub async fn find_post(&self, channel: u64, id_part: &str) -> Message {
        self.bot.wait_for_idle().await;
        let state = self.bot.discord.lock_state();
        let mut posts = state.list_public_messages(channel);
        self.record_screen(posts.rfind(|post| post.components.contains(id_part)).unwrap().clone())
    }
}

/// Runs `scenario` in English and in Japanese, and returns the text of its screens. Also writes
/// them to the gallery, as `NAME-LOCALE.html`.
pub async fn record_screens(name: &str, scenario: impl AsyncFn(&ScreenRecorder)) -> String {
    let mut text = String::new();
    for locale in ["en-US", "ja"] {
        let bot = TestBot::start_in_process().await;
        let [ada, bob, admin] =
            [&bot.ada, &bot.bob, &bot.admin].map(|m| m.clone_with(|m| m.locale = locale));
        let is_registered = |_: &_| bot.read_log().contains("ready to play").then_some(());
        bot.discord.wait_until("clickable commands", is_registered).await;
        let names = [&ada, &bob, &admin].map(|member| (member.id, member.name.clone()));
        let recorder = ScreenRecorder { bot, ada, bob, admin, screens: RefCell::default() };
        scenario(&recorder).await;

        let screens = recorder.screens.borrow();
        let gallery = Gallery { is_japanese: locale == "ja", now: START_TIME, user_names: &names };
        gallery.write_page(&format!("{name}-{locale}"), &screens);
        text.extend(screens.iter().map(Message::to_string));
    }
    assert!(!text.contains("`/nim"), "a command cannot be clicked");
    // Message ids depend on the order in which posts and responses arrive.
    let mask_id = |part: &str| match part.starts_with("14000") {
        true => format!("…{}", &part[19..]),
        false => part.into(),
    };
    text.split('/').map(mask_id).collect::<Vec<String>>().join("/")
}
