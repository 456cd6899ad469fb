//! The large database: a guild with 100,000 members and a million finished rated matches.
//!
//! Member 1 plays every hundredth match, and has answered two years' puzzles and entered a hundred
//! tournaments. 200 other guilds have 100,000 names in total. The standings are marked stale, so the
//! bot rebuilds them from the results.

use tokio::process::Child;

use crate::metrics::poll_until;
use crate::process::TestEnvironment;
use crate::scale::scale_count;

const INSERT_ROWS: &str = r#"
PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000; BEGIN;
CREATE TEMP TABLE n AS
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $match_count) SELECT i FROM n;
CREATE TEMP TABLE played AS SELECT i + 1000000 AS id, unixepoch() - 100000 - ($match_count - i) AS at,
  1000000000000000001 + iif(i % 100 = 0, 0, 1 + i * 7919 % 49999) AS host,
  1000000000000050001 + i * 104729 % 49999 AS guest, i * i % 7 % 3 AS score FROM n;
INSERT OR IGNORE INTO names (guild, member, name)
  SELECT 200, 1000000000000000000 + i, 'Member ' || i FROM n WHERE i <= 100000;
INSERT INTO names (guild, member, name)
  SELECT 5000 + i % 200, 1000000000002000000 + i * 7919 % 100003, 'Other ' || i
  FROM n WHERE i <= 100000;
INSERT INTO puzzle_answers (member, guild, day, answer, correct)
  SELECT 1000000000000000001 + i / 730, 200, 19000 + i % 730, '(1, 2, 4)', 1
  FROM n WHERE i < 73000;
INSERT INTO tournaments (guild, channel, organiser, language, game, misere, heaps, clock, stage, ended, entrants)
  SELECT 200, 301, 1, 'en', 'distributive', 0, 3, 'blitz', 'finished', 1,
    (SELECT json_group_array(json_array(1000000000000000000 + i, json('false'))) FROM n WHERE i <= 128)
  FROM n WHERE i <= 100;
INSERT INTO matches (id, guild, channel, language, host, guest, game, misere, heaps, clock, format,
    rated, created, live, phase, games)
  SELECT id, 200, 300, 'en', host, guest, 'distributive', 0, 3, 'standard', 'pair', 1, at, 0,
    '{"over":"drawn"}',
    '[{"first":"host","positions":[[1,2,3],[3,0,3],[3,0,0],[0,0,0]],"ending":{"winner":"host","reason":"played"}}]'
  FROM played;
INSERT INTO results (match_id, seat, guild, season, category, at, member, opponent, score, rated,
    counts, chances, kept)
  SELECT id, seat, 200, 1, 'distributive', at, iif(seat, guest, host), iif(seat, host, guest),
    substr(iif(seat, 'LWD', 'WLD'), score + 1, 1), 1, 1, 6, 5
  FROM played CROSS JOIN (SELECT 0 AS seat UNION ALL SELECT 1);
INSERT OR IGNORE INTO solvers (guild, member, solved, streak, best_streak)
  SELECT 200, 1000000000000000000 + i, 1 + i % 300, 0, i % 40 FROM n WHERE i <= 100000;
INSERT OR IGNORE INTO runs (guild, member, kind, best, best_at, score, misses, revision)
  SELECT 200, 1000000000000000000 + i, 'practice', 1 + i % 30, i, 0, 0, 1 FROM n WHERE i <= 100000;
INSERT OR IGNORE INTO standings_sets (guild, season, category, current) VALUES (200, 1, 'distributive', 1);
UPDATE standings_sets SET stale = 1;
COMMIT; PRAGMA wal_checkpoint(TRUNCATE);
"#;

/// Kills `bot`, fills its database, and returns a new process that has rebuilt the standings.
pub async fn populate_database(environment: &TestEnvironment, mut bot: Child) -> Child {
    bot.kill().await.unwrap();
    let match_count = scale_count(1_000_000).to_string();
    environment.execute_sql(&INSERT_ROWS.replace("$match_count", &match_count)).await;
    // Otherwise the bot's first checkpoint would wait for all of this to reach the disk.
    std::fs::File::open(environment.get_path("dnim.db")).unwrap().sync_all().unwrap();
    let bot = environment.spawn_bot(environment.build_dnim_command()).await;
    wait_for_maintenance(environment).await;
    bot
}

/// Waits until no rebuild or erasure is pending.
pub async fn wait_for_maintenance(environment: &TestEnvironment) {
    let sql = "SELECT EXISTS (SELECT 1 FROM standings_sets WHERE stale OR NOT current)
        OR EXISTS (SELECT 1 FROM servers WHERE erasing) OR EXISTS (SELECT 1 FROM scrubs)";
    poll_until(async || environment.query_integer(sql).await == 0).await;
}
