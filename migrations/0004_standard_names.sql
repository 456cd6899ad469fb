-- Tables and columns get the names that the code uses.
ALTER TABLE errands RENAME TO outbox_jobs;
ALTER TABLE outbox_jobs RENAME COLUMN errand TO job;
DROP INDEX errands_by_channel;
DROP INDEX errands_by_due;
CREATE INDEX outbox_jobs_by_channel ON outbox_jobs (channel);
CREATE INDEX outbox_jobs_by_due ON outbox_jobs (due);

ALTER TABLE holds RENAME TO retained_limits;
DROP INDEX holds_by_member;
CREATE INDEX retained_limits_by_member ON retained_limits (member, other);

ALTER TABLE ledgers RENAME TO standings_sets;
ALTER TABLE standings RENAME COLUMN ledger TO standings_set;
ALTER TABLE rating_changes RENAME COLUMN ledger TO standings_set;

DROP VIEW scoresheets;
ALTER TABLE matches RENAME COLUMN tag TO nonce;
ALTER TABLE matches RENAME COLUMN step TO revision;
ALTER TABLE matches RENAME COLUMN unseen TO delivery_pending;
ALTER TABLE matches RENAME COLUMN guarded TO protected_position;
ALTER TABLE matches RENAME COLUMN debrief TO feedback;
CREATE VIEW match_details AS SELECT m.*,
    (SELECT name FROM names WHERE guild = m.guild AND member = m.host) AS host_name,
    (SELECT name FROM names WHERE guild = m.guild AND member = m.guest) AS guest_name
FROM matches m;

ALTER TABLE tournaments RENAME COLUMN tag TO nonce;
ALTER TABLE runs RENAME COLUMN step TO revision;
ALTER TABLE daily_posts RENAME COLUMN trouble TO last_failure;
