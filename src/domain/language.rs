//! The languages that the bot supports.

use super::named;

/// Each code names a directory in `locales/` and, except for the default, one of Discord's locales.
macro_rules! languages {
    ($($variant:ident = $code:literal,)+) => {
        named! { Language { $($variant = $code,)+ } }

        impl Language {
            /// Returns its translations, in Fluent's syntax.
            pub fn get_translations(self) -> &'static str {
                match self {
                    $(Self::$variant => {
                        translations!($code:
                            "admin" "analysis" "common" "daily_post" "games" "interactions"
                            "leaderboards" "lessons" "matches" "privacy" "puzzles" "tournaments")
                    })+
                }
            }
        }
    };
}

macro_rules! translations {
    ($code:literal: $($topic:literal)+) => {
        concat!($(include_str!(concat!("../../locales/", $code, "/", $topic, ".ftl"))),+)
    };
}

languages! {
    English = "en",
    Japanese = "ja",
}

impl Language {
    pub const DEFAULT: Self = Self::English;

    /// Returns the language of `locale`, such as `ja`, `ja_JP.UTF-8` or `en-GB`.
    pub fn from_locale(locale: &str) -> Self {
        let get_primary_tag = |code| str::split(code, ['-', '_', '.']).next();
        let is_match =
            |language: &Self| get_primary_tag(language.name()) == get_primary_tag(locale);
        Self::ALL.iter().copied().find(is_match).unwrap_or(Self::DEFAULT)
    }
}
