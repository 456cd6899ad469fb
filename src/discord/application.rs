//! The application's settings in the developer portal.

use serde::Deserialize;

use super::snowflake::{IdPayload, deserialize_snowflake};
use super::{ApplicationId, Permissions};
use crate::domain::UserId;

#[derive(Deserialize)]
pub struct Application {
    #[serde(deserialize_with = "deserialize_snowflake")]
    pub id: ApplicationId,
    /// If set, Discord sends no interaction over the gateway.
    pub interactions_endpoint_url: Option<String>,
    /// If set, the Add App button opens this instead of using the default install settings.
    pub custom_install_url: Option<String>,
    integration_types_config: Option<InstallConfigs>,
    owner: Option<IdPayload<UserId>>,
}

/// The configuration of each supported installation context.
#[derive(Deserialize)]
struct InstallConfigs {
    #[serde(rename = "0")]
    guild: Option<InstallConfig>,
    #[serde(rename = "1")]
    user: Option<InstallConfig>,
}

#[derive(Deserialize)]
struct InstallConfig {
    oauth2_install_params: Option<InstallSettings>,
}

/// What the Add App button requests.
#[derive(Deserialize)]
pub struct InstallSettings {
    scopes: Vec<String>,
    pub permissions: Permissions,
}

impl InstallSettings {
    pub fn has_bot_scope(&self) -> bool {
        self.scopes.iter().any(|scope| scope == "bot")
    }
}

impl Application {
    /// Returns the id of the owner, or of the bot user if Discord names no owner.
    pub fn get_owner_id(&self) -> UserId {
        self.owner.as_ref().map_or(UserId(self.id.0), |owner| owner.id.0)
    }

    pub fn allows_user_install(&self) -> bool {
        self.integration_types_config.as_ref().is_some_and(|config| config.user.is_some())
    }

    /// Returns whether guilds can install the application, which they can by default.
    pub fn allows_guild_install(&self) -> bool {
        self.integration_types_config.as_ref().is_none_or(|config| config.guild.is_some())
    }

    /// Returns the default settings of a guild install, if there are any.
    pub fn get_guild_install_settings(&self) -> Option<&InstallSettings> {
        self.integration_types_config.as_ref()?.guild.as_ref()?.oauth2_install_params.as_ref()
    }
}
