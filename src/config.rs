//! The configuration, from the environment and from `.env`.

use std::collections::HashMap;

use tracing_subscriber::filter::{LevelFilter, Targets};

use crate::domain::GuildId;

const CRATE_TARGET: &str = env!("CARGO_CRATE_NAME");

const DEFAULT_DATABASE_URL: &str = "sqlite://dnim.db";

/// The crates whose records `RUST_LOG` controls. They never log a token.
const CONFIGURABLE_TARGETS: [&str; 2] = [CRATE_TARGET, "sqlx"];

/// The only other crate that may log, and only errors. Its warnings quote frames, which hold tokens.
const CAPPED_TARGET: &str = "serenity";

/// Not `Debug`, so that the token cannot be logged.
#[derive(Clone)]
pub struct Config {
    pub token: String,
    pub database_url: String,
    pub guild_id: Option<GuildId>,
    pub api_url: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(
        "DISCORD_TOKEN is not set. Copy the token from your application's Bot page at \
         https://discord.com/developers/applications, and put it in the environment or in .env"
    )]
    NoToken,
    #[error("DISCORD_TOKEN holds characters that no token has. Copy it again from the Bot page")]
    InvalidToken,
    #[error(
        "DISCORD_GUILD_ID must be a server's id, which is all digits. In Discord, turn on Developer \
         Mode, right-click the server and choose Copy Server ID"
    )]
    InvalidGuildId,
    #[error("DISCORD_API_URL must be an http or https address, such as http://127.0.0.1:8080")]
    InvalidApiUrl,
    #[error(
        "RUST_LOG must be a level, or targets with levels, such as warn,distributive_nim=debug"
    )]
    InvalidLogFilter,
    /// dotenvy's own error quotes the line, which may hold the token.
    #[error(".env has a line that is not NAME=value; put quotes around a value with spaces")]
    InvalidEnvLine,
    #[error("cannot read .env: {0}")]
    UnreadableEnvFile(std::io::Error),
}

/// The non-empty variables. The environment overrides `.env`, in which the last line for a name wins.
pub struct Environment(HashMap<String, String>);

impl Environment {
    pub fn load() -> Result<Self, ConfigError> {
        let file = match std::fs::read_to_string(".env") {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            read => read.map_err(ConfigError::UnreadableEnvFile)?,
        };
        let lines = dotenvy::from_read_iter(file.trim_start_matches('\u{feff}').as_bytes());
        let lines: Vec<_> = lines.collect::<Result<_, _>>().or(Err(ConfigError::InvalidEnvLine))?;
        let to_string = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let variables = lines
            .into_iter()
            .chain(std::env::vars_os().map(|(name, value)| (to_string(name), to_string(value))));
        // `docker run --env-file` does not remove quotes.
        let unquote = |(name, value): (String, String)| {
            (name, value.trim().trim_matches(['"', '\'']).trim().to_owned())
        };
        Ok(Self(variables.map(unquote).filter(|(_, value)| !value.is_empty()).collect()))
    }

    fn get_variable(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn build_config(&self) -> Result<Config, ConfigError> {
        let token = self.get_variable("DISCORD_TOKEN").ok_or(ConfigError::NoToken)?;
        let token = token.strip_prefix("Bot ").unwrap_or(token).to_owned();
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ConfigError::InvalidToken);
        }
        let parse_guild_id = |id: &str| {
            id.parse().ok().filter(|&id| id > 0).map(GuildId).ok_or(ConfigError::InvalidGuildId)
        };
        let guild_id = self.get_variable("DISCORD_GUILD_ID").map(parse_guild_id).transpose()?;
        let api_url = self.get_variable("DISCORD_API_URL");
        if !api_url.is_none_or(is_http_url) {
            return Err(ConfigError::InvalidApiUrl);
        }
        Ok(Config {
            token,
            database_url: self.get_database_url().into(),
            guild_id,
            api_url: api_url.map(Into::into),
        })
    }

    /// Returns `DATABASE_URL`, which some subcommands need without a token.
    pub fn get_database_url(&self) -> &str {
        self.get_variable("DATABASE_URL").unwrap_or(DEFAULT_DATABASE_URL)
    }

    /// Returns the filter that `RUST_LOG` asks for, limited to records that cannot hold a token.
    pub fn build_log_filter(&self) -> Result<Targets, ConfigError> {
        let directives = self.get_variable("RUST_LOG").unwrap_or("info").trim_matches(',');
        let requested: Targets = directives.parse().or(Err(ConfigError::InvalidLogFilter))?;
        // An unknown word, such as `warning`, parses as a target, and must not silence the bot.
        let default_level = requested.default_level().unwrap_or(LevelFilter::WARN);
        let get_level = |target: &str| {
            let matching = requested.iter().filter(|(prefix, _)| target.starts_with(prefix));
            matching
                .max_by_key(|(prefix, _)| prefix.len())
                .map_or(default_level, |(_, level)| level)
        };
        let modules = requested
            .iter()
            .map(|(target, _)| target)
            .filter(|target| CONFIGURABLE_TARGETS.iter().any(|root| target.starts_with(root)));
        let configurable =
            modules.chain(CONFIGURABLE_TARGETS).map(|target| (target, get_level(target)));
        let capped_level = get_level(CAPPED_TARGET).min(LevelFilter::ERROR);
        Ok(configurable.chain([(CAPPED_TARGET, capped_level)]).collect())
    }
}

/// Checks the scheme of `url`. The REST client validates the rest.
fn is_http_url(url: &str) -> bool {
    url.split_once("://").is_some_and(|(scheme, address)| {
        matches!(scheme.to_ascii_lowercase().as_str(), "http" | "https") && !address.is_empty()
    })
}

#[cfg(test)]
mod tests {
    use tracing::Level;

    use super::*;

    fn is_enabled(directives: &str, target: &str, level: Level) -> bool {
        let environment = Environment([("RUST_LOG".into(), directives.into())].into());
        environment.build_log_filter().unwrap().would_enable(target, &level)
    }

    #[test]
    fn the_bots_warnings_are_disabled_only_explicitly() {
        for (directives, expected) in [
            ("warning", true),
            ("sqlx=debug", true),
            ("off,distributive_nim::config=warn", true),
            ("error", false),
            ("distributive_nim=off", false),
        ] {
            assert_eq!(
                is_enabled(directives, module_path!(), Level::WARN),
                expected,
                "{directives}"
            );
        }
    }

    #[test]
    fn no_directive_enables_a_record_that_can_hold_a_token() {
        let sensitive_records = [
            ("serenity::gateway::ws", Level::WARN),
            ("serenity::gateway::shard", Level::INFO),
            ("serenity::http::request", Level::INFO),
            ("hyper_util::client", Level::TRACE),
        ];
        for (target, level) in sensitive_records {
            for directives in
                ["trace", "serenity", "s=trace,h=trace", target, &format!("{target}=5")]
            {
                assert!(!is_enabled(directives, target, level), "{directives} enables {target}");
            }
        }
    }
}
