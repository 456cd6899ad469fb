//! The messages of `/nim privacy`.

use std::io::Read;

use flate2::Compression;
use flate2::read::GzEncoder;

use crate::bot::components::{Component, PrivacyComponent};
use crate::bot::views::text::render_confirmation;
use crate::discord::{AccentColor, File, MAX_FILE_BYTES, Message};
use crate::domain::{Language, Preferences};
use crate::i18n::t;

pub fn render_privacy(language: Language, preferences: Preferences) -> Message {
    let (state, toggle_label) = match preferences.refuses_challenges {
        true => (t!(language, "privacy-refusing"), t!(language, "button-allow-challenges")),
        false => (t!(language, "privacy-accepting"), t!(language, "button-refuse-challenges")),
    };
    Message::new(format!("{}\n{state}", t!(language, "privacy")))
        .with_accent(AccentColor::Neutral)
        .with_buttons([
            PrivacyComponent::Export.to_button(t!(language, "button-export")),
            PrivacyComponent::RefuseChallenges(!preferences.refuses_challenges)
                .to_button(toggle_label),
            PrivacyComponent::Erase.to_danger_button(t!(language, "button-erase")),
        ])
}

/// Attaches `json`, compressed if it exceeds Discord's limit, which takes about 15,000 matches.
pub fn render_user_export(language: Language, json: String) -> Message {
    let (mut name, mut bytes) = (String::from("distributive-nim.json"), json.into_bytes());
    if bytes.len() > MAX_FILE_BYTES {
        let mut compressed = Vec::new();
        if GzEncoder::new(&bytes[..], Compression::default()).read_to_end(&mut compressed).is_ok() {
            (name, bytes) = (name + ".gz", compressed);
        }
    }
    if bytes.len() > MAX_FILE_BYTES {
        return Message::new(t!(language, "privacy-too-large"));
    }
    let description = t!(language, "privacy-export");
    Message {
        files: vec![File { name, description: description.clone(), bytes }],
        ..Message::new(description)
    }
}

pub fn render_erase_prompt(language: Language) -> Message {
    render_confirmation(
        language,
        t!(language, "privacy-erase-prompt"),
        &PrivacyComponent::ConfirmErase,
        t!(language, "button-erase"),
    )
}
