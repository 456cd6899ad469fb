//! The checks of `dnim doctor` that query Discord.

mod channel;

use std::collections::BTreeSet;

use crate::bot::commands::registration::{
    REQUIRED_PERMISSIONS, build_invite_link, build_registration,
};
use crate::config::Config;
use crate::discord::{
    Application, CommandNode, FatalError, RateLimiter, RegisteredCommand, RestClient, probe_gateway,
};
use crate::domain::{ChannelId, GuildId};

/// What a check found, or why it failed and how to fix that.
type CheckResult = Result<String, String>;

/// The name of a check, and its result.
pub type Finding = (&'static str, CheckResult);

const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

/// Runs every check. `stored_guild_ids` are the guilds with data in the database. If `channel_id`
/// is given, test messages are posted there and deleted.
pub async fn run_discord_checks(
    config: &Config,
    stored_guild_ids: &[GuildId],
    channel_id: Option<ChannelId>,
) -> Vec<Finding> {
    let (rest, application) = match fetch_application(config).await {
        Ok(connected) => connected,
        Err(error) => return vec![("token", Err(error))],
    };
    let invite_link = build_invite_link(application.id);
    let mut findings = vec![
        ("token", Ok(format!("accepted; invite the bot with {invite_link}"))),
        ("interactions", check_interactions_endpoint(&application)),
        ("install", check_guild_install(&application)),
        ("user install", Ok(describe_user_install(&application, config).into())),
        ("gateway", check_gateway(&rest).await),
        ("commands", check_commands(&rest, &application, config.guild_id).await),
        ("servers", check_guilds(&rest, stored_guild_ids).await),
    ];
    if let Some(channel_id) = channel_id {
        let rate_limiter = RateLimiter::default();
        let checker =
            channel::ChannelChecker { rest, rate_limiter, channel_id, posted: Vec::new() };
        findings.extend(checker.run_checks(application.get_owner_id()).await);
    }
    findings
}

async fn fetch_application(config: &Config) -> Result<(RestClient, Application), String> {
    let rest = RestClient::new(config).map_err(|error| error.to_string())?;
    match rest.get_application().await {
        Ok(application) => Ok((rest, application)),
        Err(error) if error.is_unauthorized() => Err(FatalError::Token.to_string()),
        Err(error) => Err(format!("{error}; check the network and DISCORD_API_URL")),
    }
}

fn check_interactions_endpoint(application: &Application) -> CheckResult {
    match application.interactions_endpoint_url.as_deref() {
        None | Some("") => Ok("come over the gateway".into()),
        Some(_) => {
            Err("go to an Interactions Endpoint URL, so the bot gets none; clear it on the \
                        application's General Information page"
                .into())
        }
    }
}

/// Checks what the Add App button on the bot's profile installs.
fn check_guild_install(application: &Application) -> CheckResult {
    if !application.allows_guild_install() {
        return Err(
            "servers cannot add the app; turn on Guild Install on its Installation page".into()
        );
    }
    let settings = application.get_guild_install_settings();
    let Some(settings) = settings.filter(|_| application.custom_install_url.is_none()) else {
        return Ok("has no default settings; servers add the bot with the invite link".into());
    };
    if settings.has_bot_scope() && settings.permissions.grants(REQUIRED_PERMISSIONS) {
        return Ok("Add App installs the bot user with its permissions".into());
    }
    Err("Add App omits the bot user or its permissions, which tournaments and daily posts need; on \
         the Installation page, under Default Install Settings, give Guild Install the scope bot \
         and the permissions View Channels, Send Messages, Create Public Threads and Send \
         Messages in Threads"
        .into())
}

fn describe_user_install(application: &Application, config: &Config) -> &'static str {
    match (application.allows_user_install(), config.guild_id) {
        (true, None) => "on; people who add the app to their account can play in any DM or server",
        (true, Some(_)) => "off while DISCORD_GUILD_ID is set, because it needs global commands",
        (false, _) => {
            "off; to let friends play in DMs and other servers, turn on User Install on the \
             application's Installation page, leave DISCORD_GUILD_ID unset, and restart the bot"
        }
    }
}

async fn check_gateway(rest: &RestClient) -> CheckResult {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let proxy_note = PROXY_VARIABLES.into_iter().find(is_set).map_or_else(String::new, |name| {
        format!("; {name} is set, but the gateway never uses a proxy")
    });
    let url = rest.get_gateway().await.map_err(|error| error.to_string())?.url;
    match probe_gateway(&url).await {
        Ok(()) => Ok(format!("reached {url}{proxy_note}")),
        Err(error) => {
            Err(format!("cannot reach {url} ({error}){proxy_note}; allow direct connections to it"))
        }
    }
}

async fn check_commands(
    rest: &RestClient,
    application: &Application,
    guild_id: Option<GuildId>,
) -> CheckResult {
    let registered = rest.list_commands(application.id, guild_id).await.map_err(|error| {
        format!("{error}; check DISCORD_GUILD_ID, and invite the bot to that server")
    })?;
    let expected = build_registration(guild_id.is_none(), application.allows_user_install());
    let lacks_user_install = guild_id.is_none()
        && application.allows_user_install()
        && !registered.iter().any(RegisteredCommand::supports_user_install);
    if lacks_user_install || !has_same_names(&registered, &expected) {
        return Err("missing or out of date; start the bot, which registers them".into());
    }
    Ok("registered and up to date".into())
}

/// Returns whether both trees have the same commands and options.
fn has_same_names(registered: &[RegisteredCommand], expected: &[CommandNode]) -> bool {
    let is_registered = |node: &CommandNode| {
        let command = registered.iter().find(|command| command.name == node.name.default);
        command.is_some_and(|command| has_same_names(&command.children, &node.children))
    };
    registered.len() == expected.len() && expected.iter().all(is_registered)
}

/// Lists those of `stored_guild_ids` that lack the bot user, or that have removed the application.
async fn check_guilds(rest: &RestClient, stored_guild_ids: &[GuildId]) -> CheckResult {
    let joined = BTreeSet::from_iter(rest.list_guilds().await.map_err(|error| error.to_string())?);
    let (mut without_bot_user, mut left) = (Vec::new(), Vec::new());
    for &guild_id in stored_guild_ids.iter().filter(|guild_id| !joined.contains(guild_id)) {
        let is_installed =
            rest.is_app_installed(guild_id).await.map_err(|error| error.to_string())?;
        if is_installed { &mut without_bot_user } else { &mut left }.push(guild_id.to_string());
    }
    let mut summary = format!("in {}", joined.len());
    if !without_bot_user.is_empty() {
        let guild_ids = without_bot_user.join(", ");
        summary += &format!(
            "; installed without its bot user in {guild_ids}, where an admin should open the invite link"
        );
    }
    if !left.is_empty() {
        summary +=
            &format!("; has left {}, whose data stays until dnim forget SERVER", left.join(", "));
    }
    Ok(summary)
}
