//! Errors of the REST API and the gateway.

use std::time::Duration;

use reqwest::StatusCode;

/// Discord's JSON error codes.
pub mod code {
    pub const UNKNOWN_CHANNEL: u32 = 10003;
    pub const UNKNOWN_GUILD: u32 = 10004;
    pub const UNKNOWN_MEMBER: u32 = 10007;
    pub const UNKNOWN_MESSAGE: u32 = 10008;
    pub const UNKNOWN_INTERACTION: u32 = 10062;
    pub const ALREADY_ACKNOWLEDGED: u32 = 40060;
    pub const MISSING_ACCESS: u32 = 50001;
    pub const MISSING_PERMISSIONS: u32 = 50013;
    pub const INVALID_FORM_BODY: u32 = 50035;
    pub const THREAD_ARCHIVED: u32 = 50083;
    pub const THREAD_EXISTS: u32 = 160004;
}

/// An error that reconnecting cannot fix.
#[derive(Debug, thiserror::Error)]
pub enum FatalError {
    #[error(
        "Discord refused DISCORD_TOKEN. Reset the token on your application's Bot page at \
         https://discord.com/developers/applications, and put the new one in the environment or in .env"
    )]
    Token,
    #[error("Discord refused the bot's intents, although it asks for none; upgrade dnim")]
    Intents,
    #[error("cannot set up networking: {0}")]
    Setup(String),
}

/// A failed request. It holds no URL, because an interaction's URL contains its token.
#[derive(Debug, thiserror::Error)]
pub enum RestError {
    /// An error status other than 429. `code` is 0 if the body has none.
    #[error("Discord answered {status} ({code}: {message})")]
    Status { status: StatusCode, code: u32, message: String },
    #[error("rate limited for {wait:?}")]
    RateLimited { wait: Duration, global: bool },
    /// A network error, a timeout or a malformed response.
    #[error("no valid response from Discord: {0}")]
    Unreachable(String),
}

impl RestError {
    pub fn has_code(&self, expected: u32) -> bool {
        matches!(self, Self::Status { code, .. } if *code == expected)
    }

    /// Returns whether a request for a guild failed because the bot user is not a member of it.
    pub fn is_guild_inaccessible(&self) -> bool {
        self.has_code(code::UNKNOWN_GUILD) || self.has_code(code::MISSING_ACCESS)
    }

    pub fn is_unauthorized(&self) -> bool {
        matches!(self, Self::Status { status: StatusCode::UNAUTHORIZED, .. })
    }

    pub fn is_forbidden(&self) -> bool {
        matches!(self, Self::Status { status: StatusCode::FORBIDDEN, .. })
    }

    /// Returns whether the same request might succeed later.
    pub fn is_transient(&self) -> bool {
        !matches!(self, Self::Status { status, .. } if !status.is_server_error())
    }

    /// Returns whether Discord may have executed the request despite the error.
    pub fn may_have_arrived(&self) -> bool {
        match self {
            Self::Status { status, .. } => {
                status.is_server_error() && *status != StatusCode::SERVICE_UNAVAILABLE
            }
            Self::RateLimited { .. } => false,
            Self::Unreachable(_) => true,
        }
    }
}

impl From<reqwest::Error> for RestError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(format!("{:#}", anyhow::Error::new(error.without_url())))
    }
}
