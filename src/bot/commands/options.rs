//! The types of command options: how each is declared, and how its value is parsed.

use crate::discord::{Arguments, DiscordUser, OptionType, OptionValue, Permissions, channel_type};
use crate::domain::{ChannelId, MatchId, TimeControl};
use crate::engine::{Game, Level, Rules, Takes};
use crate::service::{OpponentChoice, Result, User};

/// Enough for 64 heaps of 10^18.
const MAX_TEXT_LENGTH: u16 = 1400;

const MAX_NAME_LENGTH: usize = 32;

#[derive(Clone)]
pub struct Declaration {
    pub name: &'static str,
    /// The suffix of the option's translation keys.
    pub key: &'static str,
    pub required: bool,
    pub value_type: OptionType,
    /// The fixed values, each with the translation key of its label.
    pub choices: Vec<(&'static str, String)>,
}

/// One option, or a group of options.
pub trait Options: Sized {
    fn declare_options(name: &'static str, key: &'static str) -> Vec<Declaration>;

    /// Returns `None` if a value is invalid or a required option is missing.
    fn read_options(name: &str, arguments: &Arguments) -> Option<Self>;
}

/// The value of one option.
pub trait Argument: Sized {
    const TYPE: OptionType;

    fn parse(value: &OptionValue, arguments: &Arguments) -> Option<Self>;

    fn declare_choices() -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

impl<T: Argument> Options for Option<T> {
    fn declare_options(name: &'static str, key: &'static str) -> Vec<Declaration> {
        let choices = T::declare_choices();
        vec![Declaration { name, key, required: false, value_type: T::TYPE, choices }]
    }

    fn read_options(name: &str, arguments: &Arguments) -> Option<Self> {
        arguments.get_value(name).map_or(Some(None), |value| T::parse(value, arguments).map(Some))
    }
}

impl<T: Argument> Options for T {
    fn declare_options(name: &'static str, key: &'static str) -> Vec<Declaration> {
        let make_required = |optional| Declaration { required: true, ..optional };
        Option::<T>::declare_options(name, key).into_iter().map(make_required).collect()
    }

    fn read_options(name: &str, arguments: &Arguments) -> Option<Self> {
        Option::<T>::read_options(name, arguments).flatten()
    }
}

/// An option with fixed values. `choices!` implements it.
pub trait Choices: Sized {
    const LABEL_PREFIX: &str;

    fn list_choices() -> impl Iterator<Item = (&'static str, Self)>;
}

impl<T: Choices> Argument for T {
    const TYPE: OptionType = OptionType::String { max_length: None, autocomplete: false };

    fn parse(value: &OptionValue, _: &Arguments) -> Option<Self> {
        T::list_choices().find(|&(name, _)| value.as_str() == Some(name)).map(|(_, choice)| choice)
    }

    fn declare_choices() -> Vec<(&'static str, String)> {
        T::list_choices().map(|(name, _)| (name, format!("{}-{name}", T::LABEL_PREFIX))).collect()
    }
}

/// An integer from `MIN` to `MAX`.
pub struct BoundedInteger<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> Argument for BoundedInteger<MIN, MAX> {
    const TYPE: OptionType = OptionType::Integer { min: MIN, max: Some(MAX) };

    fn parse(value: &OptionValue, _: &Arguments) -> Option<Self> {
        value.as_integer()?.try_into().ok().filter(|number| (MIN..=MAX).contains(number)).map(Self)
    }
}

/// Text with autocomplete. Numbers use it too, because Android is reported to reject an
/// autocompleted integer whose label is not a number.
pub struct Autocompleted(pub String);

/// A text or announcement channel.
pub struct TextChannel {
    pub id: ChannelId,
    /// The bot's permissions in the channel, if they are known.
    pub bot_permissions: Option<Permissions>,
}

/// Any channel in which, or in whose threads, a command can be run.
pub struct PlayableChannel(pub ChannelId);

impl From<DiscordUser> for User {
    fn from(user: DiscordUser) -> Self {
        Self { id: user.id, name: user.display_name.chars().take(MAX_NAME_LENGTH).collect() }
    }
}

macro_rules! arguments {
    ($($type:ty: $value_type:expr, |$value:ident, $arguments:pat_param| $parse:expr;)+) => {$(
        impl Argument for $type {
            const TYPE: OptionType = $value_type;

            fn parse($value: &OptionValue, $arguments: &Arguments) -> Option<Self> {
                $parse
            }
        }
    )+};
}

arguments! {
    bool: OptionType::Boolean, |value, _| value.as_bool();
    String: OptionType::String { max_length: Some(MAX_TEXT_LENGTH), autocomplete: false },
        |value, _| value.as_str().map(Into::into);
    Autocompleted: OptionType::String { max_length: Some(100), autocomplete: true },
        |value, _| value.as_str().map(|text| Self(text.into()));
    Level: OptionType::Integer { min: 1, max: Some(5) }, |value, _| Self::new(value.as_integer()?);
    MatchId: OptionType::Integer { min: 1, max: None }, |value, _| value.as_integer().map(Self);
    TextChannel: OptionType::Channel { channel_types: &channel_type::THREAD_PARENTS },
        |value, arguments| {
            let bot_permissions = arguments.resolve_app_permissions(value);
            Some(Self { id: value.as_channel_id()?, bot_permissions })
        };
    PlayableChannel: OptionType::Channel { channel_types: &channel_type::PLAYABLE },
        |value, _| value.as_channel_id().map(Self);
    User: OptionType::User, |value, arguments| arguments.resolve_user(value).map(Self::from);
    OpponentChoice: OptionType::User, |value, arguments| {
        Some(match arguments.resolve_user(value)? {
            user if arguments.is_own_bot_user(&user) => Self::Engine,
            user if user.is_bot => Self::OtherBot,
            user => Self::Member(user.into()),
        })
    };
}

choices! {
    Game: "game";
    TimeControl: "clock";
}

/// Returns the rules that the options `game`, `takes` and `misere` select.
pub fn parse_rules(game: Option<Game>, takes: Option<&str>, misere: Option<bool>) -> Result<Rules> {
    let takes = takes.map(str::parse::<Takes>).transpose()?;
    let game = game.or(takes.map(|_| Game::Subtraction)).unwrap_or_default();
    Ok(Rules::new(game, misere == Some(true))?.with_takes(takes)?)
}
