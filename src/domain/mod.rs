//! Pure state machines, and the types that the layers share.
//!
//! Nothing here awaits or does I/O. Time and randomness are arguments.

mod admin;
mod analysis;
mod daily_post;
mod ids;
mod language;
mod leaderboards;
mod lessons;
mod matches;
mod outbox;
mod privacy;
mod puzzles;
mod time;
mod tournaments;

pub use admin::*;
pub use analysis::*;
pub use daily_post::*;
pub use ids::*;
pub use language::*;
pub use leaderboards::*;
pub use lessons::*;
pub use matches::*;
pub use outbox::*;
pub use privacy::*;
pub use puzzles::*;
pub use time::*;
pub use tournaments::*;

/// Declares an enum whose variants have fixed names, as used in commands and in storage.
macro_rules! named {
    ($(#[$meta:meta])* $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $type {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)+
        }

        impl $type {
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            #[allow(dead_code, reason = "not every such type is read back")]
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == name)
            }
        }
    };
}
pub(crate) use named;

/// Implements `From<T>` for each listed variant that wraps a `T`.
macro_rules! wrap_variants {
    ($outer:ident: $($variant:ident($inner:ty)),+ $(,)?) => {$(
        impl From<$inner> for $outer {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        }
    )+};
}
pub(crate) use wrap_variants;
