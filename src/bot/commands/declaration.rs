//! The macros with which each feature declares its commands.
//!
//! In `locales/`, `command-WORD` describes the command that ends in that word, and `option-KEY` an
//! option. The same keys with `-name` name them. An option's key is its name, unless one is given.

/// Who sees the response to a command that succeeds. A deferral must state it in advance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Private,
}

/// Returns an option's name. `move` and `match` are written as raw identifiers.
macro_rules! option_name {
    ($option:ident) => {
        stringify!($option).trim_start_matches("r#")
    };
}

macro_rules! declare_options {
    ($($option:ident: $type:ty $(= $key:literal)?),*) => {{
        use $crate::bot::commands::options::Declaration;
        let declarations: &[Vec<Declaration>] = &[$(
            <$type as $crate::bot::commands::options::Options>::declare_options(
                option_name!($option),
                [$($key,)? option_name!($option)][0],
            )
        ),*];
        declarations.concat()
    }};
}

/// Declares a struct of options that several commands share.
macro_rules! option_group {
    ($(#[$doc:meta])* $group:ident { $($option:ident: $type:ty $(= $key:literal)?),+ $(,)? }) => {
        $(#[$doc])*
        pub struct $group {
            $(pub $option: $type,)+
        }

        impl $crate::bot::commands::options::Options for $group {
            fn declare_options(
                _: &'static str,
                _: &'static str,
            ) -> Vec<$crate::bot::commands::options::Declaration> {
                declare_options!($($option: $type $(= $key)?),+)
            }

            fn read_options(
                _: &str,
                arguments: &$crate::discord::Arguments,
            ) -> Option<Self> {
                use $crate::bot::commands::options::Options;
                Some(Self { $($option: Options::read_options(option_name!($option), arguments)?,)+ })
            }
        }
    };
}

/// Declares a feature's `Command` enum: each command's path, typed options and [`Visibility`].
/// A path of one word is an entry in the user context menu.
macro_rules! commands {
    ($($path:literal => $command:ident {
        $($option:ident: $type:ty $(= $key:literal)?),* $(,)?
    } $visibility:expr;)+) => {
        pub enum Command {
            $($command { $($option: $type,)* },)+
        }

        impl Command {
            /// Returns `None` for a path, an option or a value that is not registered.
            #[allow(unused_variables, reason = "some features have no options")]
            pub fn parse(
                path: &str,
                arguments: &$crate::discord::Arguments,
            ) -> Option<Self> {
                match path {
                    $($path => Some(Self::$command {
                        $($option: $crate::bot::commands::options::Options::read_options(
                            option_name!($option),
                            arguments,
                        )?,)*
                    }),)+
                    _ => None,
                }
            }

            #[allow(unused_variables, reason = "few commands choose by an option")]
            pub fn get_visibility(&self) -> $crate::bot::commands::Visibility {
                use $crate::bot::commands::Visibility::*;
                match self {
                    $(Self::$command { $($option,)* } => $visibility,)+
                }
            }

            pub fn list_declarations()
            -> Vec<(&'static str, Vec<$crate::bot::commands::options::Declaration>)> {
                vec![$(($path, declare_options!($($option: $type $(= $key)?),*)),)+]
            }
        }
    };
}

/// Makes `$type` an option with fixed values, given as an iterator of names and values. A value's
/// label is `PREFIX-NAME` in `locales/`.
macro_rules! choices {
    ($($type:ty: $prefix:literal $(, $values:expr)?;)+) => {$(
        impl $crate::bot::commands::options::Choices for $type {
            const LABEL_PREFIX: &str = $prefix;

            fn list_choices() -> impl Iterator<Item = (&'static str, Self)> {
                choices!(@values $type $(, $values)?)
            }
        }
    )+};
    (@values $type:ty) => {
        <$type>::ALL.iter().map(|&value| (value.name(), value))
    };
    (@values $type:ty, $values:expr) => {
        $values
    };
}
