//! Runs the real binary in a temporary directory, against the mock Discord.

use std::fs::File;
use std::path::PathBuf;
use std::process::Stdio;

use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::discord::{MockDiscord, TOKEN};

pub struct TestEnvironment {
    pub discord: MockDiscord,
    pub directory: TempDir,
}

impl TestEnvironment {
    pub async fn new() -> Self {
        Self { discord: MockDiscord::start().await, directory: tempfile::tempdir().unwrap() }
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn get_database_url(&self) -> String {
        format!("sqlite://{}", self.get_path("dnim.db").display())
    }

    pub async fn connect_database(&self) -> SqliteConnection {
        SqliteConnection::connect(&self.get_database_url()).await.unwrap()
    }

    pub async fn execute_sql(&self, sql: &str) {
        sqlx::raw_sql(AssertSqlSafe(sql))
            .execute(&mut self.connect_database().await)
            .await
            .unwrap();
    }

    pub async fn query_integer(&self, sql: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(sql))
            .fetch_one(&mut self.connect_database().await)
            .await
            .unwrap()
    }

    /// Returns a command for `program` whose environment has only the mock's token and URL.
    pub fn build_command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("DISCORD_TOKEN", TOKEN).env("DISCORD_API_URL", &self.discord.url);
        command.current_dir(self.directory.path()).stdin(Stdio::null()).kill_on_drop(true);
        command
    }

    pub fn build_dnim_command(&self) -> Command {
        self.build_command(env!("CARGO_BIN_EXE_dnim"))
    }

    pub fn open_log_file(&self) -> File {
        File::options().create(true).append(true).open(self.get_path("log")).unwrap()
    }

    pub fn read_log(&self) -> String {
        std::fs::read_to_string(self.get_path("log")).unwrap_or_default()
    }

    /// Starts a bot, and waits until it has connected and registered its commands.
    pub async fn spawn_bot(&self, mut command: Command) -> Child {
        self.discord.lock_state().commands.clear();
        let child = command.stderr(self.open_log_file()).spawn().unwrap();
        self.wait_until_ready().await;
        child
    }

    pub async fn wait_until_ready(&self) {
        self.discord
            .wait_until("the bot is ready", |s| {
                (s.is_connected() && !s.commands.is_empty()).then_some(())
            })
            .await;
    }
}
