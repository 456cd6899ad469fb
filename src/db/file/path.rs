//! The database's path, the files beside it, their permissions, and the lock.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;

use crate::db::{DbError, Result};

/// The size of the file with which `check_disk_space` tests the disk.
const PROBE_SIZE: usize = 4 << 20;

/// Returns the connection options in `url`, and the path of the database.
pub(super) fn parse_url(url: &str) -> Result<(SqliteConnectOptions, PathBuf)> {
    let is_file =
        url.starts_with("sqlite:") && !url.contains(":memory:") && !url.contains("mode=memory");
    let options: SqliteConnectOptions =
        url.parse().ok().filter(|_| is_file).ok_or(DbError::InvalidUrl)?;
    match options.get_filename().to_owned() {
        path if path.is_dir() => Err(DbError::IsDirectory(path)),
        path if path.file_name().is_none() => Err(DbError::InvalidUrl),
        path => Ok((options, path)),
    }
}

/// Returns `path` as an absolute path, for a message about a missing file.
pub(super) fn make_absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Resolves symbolic links in `path`, as SQLite does, and appends `suffix` to the file name.
pub(super) fn append_suffix(path: &Path, suffix: &str) -> PathBuf {
    let is_link = path.is_symlink();
    let resolved = path.canonicalize().ok().filter(|_| is_link);
    let mut name = resolved.unwrap_or_else(|| path.to_owned()).into_os_string();
    name.push(suffix);
    name.into()
}

/// Opens `path` for reading and writing, which Windows requires for locking. A new file is
/// accessible only to its owner.
pub(super) fn open_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}

/// Creates the database at `path` if it is missing, and removes other users' access to its files.
/// SQLite gives a new write-ahead log the mode of the database.
pub(super) fn restrict_permissions(path: &Path) -> io::Result<()> {
    open_private_file(path)?;
    #[cfg(unix)]
    for path in ["", "-wal", "-shm", ".lock"].map(|suffix| append_suffix(path, suffix)) {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata().map_or(0, |metadata| metadata.permissions().mode());
        if mode & 0o077 != 0 {
            std::fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700))?;
        }
    }
    Ok(())
}

/// Writes and removes a temporary file beside the database at `url`.
pub fn check_disk_space(url: &str) -> Result<()> {
    let (_, path) = parse_url(url)?;
    let probe_path = append_suffix(&path, ".probe");
    let result = open_private_file(&probe_path)
        .and_then(|mut file| file.write_all(&vec![1; PROBE_SIZE]).and_then(|()| file.sync_all()));
    let _ = std::fs::remove_file(probe_path);
    result.map_err(|error| DbError::from_io(&path, error))
}

/// Fails if the database at `path` is a backup that was copied beside another database's
/// write-ahead log. SQLite would apply that log to it, so this must precede any connection.
///
/// A backup's header says that it uses a rollback journal, and SQLite changes the header before it
/// writes to a log. See "File format version numbers" in <https://sqlite.org/fileformat.html>.
pub(super) fn check_wal(path: &Path) -> Result<()> {
    const READ_VERSION_OFFSET: usize = 19;
    const ROLLBACK_JOURNAL: u8 = 1;
    let mut header = [0; READ_VERSION_OFFSET + 1];
    // The log is examined first, in case a bot is opening the backup right now.
    let is_stale = append_suffix(path, "-wal").metadata().is_ok_and(|wal| wal.len() > 0)
        && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header[READ_VERSION_OFFSET] == ROLLBACK_JOURNAL;
    if is_stale { Err(DbError::StaleWal(path.to_owned())) } else { Ok(()) }
}

/// The kind of process that has exclusive use of a database.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LockHolder {
    /// Holds an exclusive lock, indefinitely.
    Bot,
    /// Holds a shared lock, briefly. So a starting bot can tell that a retry will succeed.
    Command,
}

/// Locks the database at `path` until the returned file is closed or the process ends.
///
/// The lock is on a separate file, because closing any descriptor of the database would release
/// SQLite's POSIX locks.
///
/// # Errors
/// Returns `InUse` if a bot holds the lock, and `Locked` if a command does.
pub(super) async fn acquire_lock(path: &Path, holder: LockHolder) -> Result<File> {
    let lock_path = append_suffix(path, ".lock");
    let to_error = |error| match error {
        TryLockError::WouldBlock => DbError::InUse(path.to_owned()),
        TryLockError::Error(error) => DbError::from_io(&lock_path, error),
    };
    let file = open_private_file(&lock_path).map_err(TryLockError::Error).map_err(to_error)?;
    if file.try_lock().is_err() {
        // `is_bot_running` holds the lock for an instant.
        tokio::time::sleep(Duration::from_millis(100)).await;
        if let Err(error) = file.try_lock() {
            let is_command = file.try_lock_shared().is_ok();
            return Err(if is_command {
                DbError::Locked(path.to_owned())
            } else {
                to_error(error)
            });
        }
    }
    if holder == LockHolder::Command {
        let unlocked = file.unlock().map_err(TryLockError::Error);
        unlocked.and_then(|()| file.try_lock_shared()).map_err(to_error)?;
    }
    Ok(file)
}

/// Returns whether a bot holds the lock of the database at `path`. It creates no lock file, because
/// one that another user owns would keep the bot from starting.
pub(super) fn is_bot_running(path: &Path) -> Result<bool> {
    let lock_path = append_suffix(path, ".lock");
    match File::options().read(true).write(true).open(&lock_path) {
        Ok(file) => Ok(matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(DbError::from_io(&lock_path, error)),
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[tokio::test]
    async fn a_conflict_with_a_command_is_temporary_and_one_with_a_bot_is_not() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("test.db");
        for holder in [LockHolder::Bot, LockHolder::Command] {
            let _lock = acquire_lock(&path, holder).await.unwrap();
            assert_eq!(is_bot_running(&path).unwrap(), holder == LockHolder::Bot);
            for contender in [LockHolder::Bot, LockHolder::Command] {
                let error = acquire_lock(&path, contender).await.unwrap_err();
                assert_matches!(error, DbError::InUse(_) | DbError::Locked(_));
                assert_eq!(error.is_outage(), holder == LockHolder::Command);
            }
        }
    }
}
