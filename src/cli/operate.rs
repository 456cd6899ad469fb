//! The operator's commands: `run`, `doctor`, `backup`, `restore` and `forget`.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio::runtime::Builder;
use tracing_subscriber::prelude::*;

use super::doctor::{Finding, run_discord_checks};
use crate::bot;
use crate::config::Environment;
use crate::db::{self, Database, DbError, Inspection, PendingRestore};
use crate::domain::{ChannelId, GuildId};
use crate::engine::narrow;
use crate::service::{Clock, RngSource, Service};

/// The exit status for a configuration error, which a restart would not fix.
const EX_CONFIG: u8 = 78;

/// The exit status for a temporary failure, such as a full disk or a lock.
const EX_TEMPFAIL: u8 = 75;

/// How long `forget` waits for a running bot to finish the erasure.
const FORGET_TIMEOUT: Duration = Duration::from_secs(600);
const FORGET_POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Subcommand)]
pub enum Operation {
    /// Run the Discord bot
    Run,
    /// Check the settings, database, token, gateway and commands, and list servers left
    Doctor {
        /// Also post, edit and delete real messages in the channel with this id
        #[arg(long, value_name = "ID", value_parser = clap::value_parser!(i64).range(1..))]
        channel: Option<i64>,
    },
    /// Copy the database to a new file, safely even while the bot runs
    Backup { file: PathBuf },
    /// Replace the database with a backup, while the bot is stopped
    Restore { file: PathBuf },
    /// Erase all that is stored about the server with this id
    Forget {
        #[arg(value_parser = clap::value_parser!(i64).range(1..))]
        server: i64,
        /// Do not ask for confirmation on a terminal
        #[arg(long, short)]
        yes: bool,
    },
}

impl Operation {
    pub fn run(self) -> ExitCode {
        let result = match self {
            Self::Run => {
                let result = block_on(run_bot());
                let cause = result.as_ref().err().and_then(anyhow::Error::downcast_ref);
                let is_temporary = cause.is_some_and(DbError::is_outage);
                return super::report_result(
                    result,
                    if is_temporary { EX_TEMPFAIL } else { EX_CONFIG },
                );
            }
            Self::Doctor { channel } => block_on(run_doctor(channel.map(ChannelId))),
            Self::Backup { file } => block_on(create_backup(&file)),
            Self::Restore { file } => block_on(restore_backup(&file)),
            Self::Forget { server, yes } => block_on(forget_guild(GuildId(server), yes)),
        };
        super::report_result(result, 1)
    }
}

/// Runs `task` on one thread. SQLite and CPU-bound work have threads of their own.
fn block_on(task: impl Future<Output = Result<()>>) -> Result<()> {
    Builder::new_current_thread().enable_all().build()?.block_on(task)
}

/// Installs the signal handler immediately, and returns a future that completes on a stop signal.
fn listen_for_stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut terminate = cfg_select! {
        unix => tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?,
        windows => tokio::signal::windows::ctrl_close()?,
    };
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => (),
            _ = tokio::signal::ctrl_c() => (),
        }
    })
}

async fn run_bot() -> Result<()> {
    let environment = Environment::load()?;
    let (config, filter) = (environment.build_config()?, environment.build_log_filter()?);
    let log = tracing_subscriber::fmt::layer().with_writer(io::stderr);
    tracing_subscriber::registry().with(log).with(filter).init();
    let stop = listen_for_stop_signal()?;
    let database = Database::open(&config.database_url).await?.into();
    Ok(bot::run(config, database, Clock::from_system(), RngSource::from_entropy(), stop).await?)
}

fn create_service(database: Database) -> Service {
    Service::new(database.into(), Clock::from_system(), RngSource::from_entropy())
}

async fn create_backup(path: &Path) -> Result<()> {
    db::backup_database(Environment::load()?.get_database_url(), path).await?;
    Ok(writeln!(io::stdout(), "Wrote {}", path.display())?)
}

async fn restore_backup(path: &Path) -> Result<()> {
    let restore = PendingRestore::prepare(Environment::load()?.get_database_url(), path).await?;
    let service = create_service(restore.open_copy().await?);
    let result =
        service.repeat_erasures(restore.erasure_records.as_deref().unwrap_or_default()).await;
    service.close().await;
    let repeated = result?;
    let erasure_report = match restore.erasure_records {
        Ok(_) => format!(
            "Erased again, because they were erased after the backup: {} member(s), {} server(s)",
            repeated.user_count, repeated.guild_count
        ),
        Err(_) => "Warning: the previous database is missing or unreadable, so any member or \
            server that was erased after the backup is back"
            .into(),
    };
    let replaced_path = restore.commit()?;
    writeln!(io::stdout(), "Restored {}\n{erasure_report}", path.display())?;
    if let Some(replaced_path) = replaced_path {
        let replaced_path = replaced_path.display();
        writeln!(
            io::stdout(),
            "The previous database is now {replaced_path}; delete it when you no longer need it"
        )?;
    }
    Ok(())
}

/// Prints `question`, and returns whether the next line of `input` is "y" or "yes".
fn ask_confirmation(question: &str, mut input: impl BufRead) -> io::Result<bool> {
    write!(io::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    input.read_line(&mut answer)?;
    let answer = String::from_iter(answer.trim().chars().map(narrow)).to_lowercase();
    Ok(matches!(&*answer, "y" | "yes"))
}

async fn forget_guild(guild_id: GuildId, is_confirmed: bool) -> Result<()> {
    let environment = Environment::load()?;
    let url = environment.get_database_url();
    match db::inspect_database(url).await? {
        Inspection::NotCreated(path) => bail!(DbError::Missing(path)),
        Inspection::Valid { guild_ids, .. } if !guild_ids.contains(&guild_id) => bail!(
            "nothing is stored about server {guild_id}; dnim doctor lists those that the bot has left"
        ),
        Inspection::Valid { .. } => (),
    }
    let question = format!("Erase all data of server {guild_id}? This cannot be undone.");
    if !is_confirmed
        && io::stdin().is_terminal()
        && !ask_confirmation(&question, io::stdin().lock())?
    {
        bail!("nothing was erased");
    }
    let (database, is_bot_running) = match Database::open_for_command(url).await {
        Err(DbError::InUse(_)) => (Database::open_shared(url).await?, true),
        result => (result?, false),
    };
    let service = create_service(database);
    service.erase_guild(guild_id).await?;
    // A running bot finishes the erasure itself, because a purge must not run during its rebuilds.
    if !is_bot_running {
        service.run_maintenance().await?;
        service.scrub_erased_names().await?;
    }
    let deadline = tokio::time::Instant::now() + FORGET_TIMEOUT;
    while service.is_erasing(guild_id).await? {
        if tokio::time::Instant::now() > deadline {
            bail!(
                "server {guild_id} is marked for erasure, which the bot finishes whenever it runs"
            );
        }
        tokio::time::sleep(FORGET_POLL_INTERVAL).await;
    }
    service.close().await;
    Ok(writeln!(io::stdout(), "Erased server {guild_id}")?)
}

async fn run_doctor(channel_id: Option<ChannelId>) -> Result<()> {
    let environment = Environment::load()?;
    let url = environment.get_database_url();
    let (database, guild_ids) = match db::inspect_database(url).await {
        Ok(Inspection::NotCreated(path)) => (
            Ok(format!("{} is not there yet; the first start creates it", path.display())),
            Vec::new(),
        ),
        Ok(Inspection::Valid { match_count, is_bot_running, guild_ids }) => {
            let status = if is_bot_running { "; the bot is running" } else { "" };
            (Ok(format!("{match_count} matches{status}")), guild_ids)
        }
        Err(error) => (Err(error.to_string()), Vec::new()),
    };
    let config = environment.build_log_filter().and(environment.build_config());
    let config = config.map_err(|error| error.to_string());
    let disk = db::check_disk_space(url).map_err(|error| error.to_string());
    let mut findings: Vec<Finding> = vec![
        ("settings", config.as_ref().map(|_| "well formed".into()).map_err(String::clone)),
        ("database", database),
        ("disk", disk.map(|()| "has room".into())),
    ];
    if let Ok(config) = &config {
        findings.extend(run_discord_checks(config, &guild_ids, channel_id).await);
    }
    for (check, finding) in &findings {
        match finding {
            Ok(detail) => writeln!(io::stdout(), "ok    {check}: {detail}")?,
            Err(advice) => writeln!(io::stdout(), "FAIL  {check}: {advice}")?,
        }
    }
    match findings.iter().filter(|(_, finding)| finding.is_err()).count() {
        0 => Ok(()),
        failure_count => bail!("{failure_count} of {} checks failed", findings.len()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_yes_confirms() {
        let confirms = |answer: &str| super::ask_confirmation("", answer.as_bytes()).unwrap();
        assert_eq!(["y\n", "YES\r\n", "ｙ\n"].map(confirms), [true; 3]);
        assert_eq!(["", "\n", "n\n", "yellow\n"].map(confirms), [false; 4]);
    }
}
