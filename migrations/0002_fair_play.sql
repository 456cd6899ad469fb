-- The list of languages belongs to the code.
CREATE TABLE servers_next (
    guild    INTEGER PRIMARY KEY,
    language TEXT,
    zone     TEXT NOT NULL,
    season   INTEGER NOT NULL CHECK (season >= 1),
    channels TEXT NOT NULL CHECK (json_valid(channels)),
    erasing  INTEGER NOT NULL
) STRICT;
INSERT INTO servers_next (guild, language, zone, season, channels, erasing)
    SELECT guild, language, zone, season, channels, erasing FROM servers;
DROP TABLE servers;
ALTER TABLE servers_next RENAME TO servers;

-- Controls carry these tags, because a restored backup gives ids out again.
ALTER TABLE matches ADD COLUMN tag INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN tag INTEGER NOT NULL DEFAULT 0;

-- The step at which a match in progress came back from a backup.
ALTER TABLE matches ADD COLUMN restored_at INTEGER;

-- That a board has not been shown is a fact about the match, and outlives the job that shows it.
ALTER TABLE matches ADD COLUMN unseen INTEGER NOT NULL DEFAULT 0;
UPDATE matches SET unseen = 1 WHERE live AND
    (id IN (SELECT errand ->> 'unseen' FROM errands) OR (tournament IS NOT NULL AND board IS NULL));
UPDATE OR REPLACE errands SET errand = json_object('board', errand ->> 'unseen')
    WHERE errand ->> 'unseen' IS NOT NULL;
ALTER TABLE matches DROP COLUMN allowance;

-- The outbox. A nonce is drawn by lot, for the same reason as a tag.
ALTER TABLE errands ADD COLUMN nonce INTEGER NOT NULL DEFAULT 0;
UPDATE errands SET nonce = id;
CREATE INDEX errands_by_due ON errands (due);

-- What the limits on a member need to know of them for a short time after they are erased.
CREATE TABLE holds (
    member INTEGER NOT NULL,
    guild  INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    other  INTEGER NOT NULL, -- a member, a day or a tournament, according to the kind
    until  INTEGER NOT NULL
) STRICT;
CREATE INDEX holds_by_member ON holds (member, other);

-- Erased members whose past, up to `last_match` and `last_day`, has yet to be given away or deleted.
CREATE TABLE erasures (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    member     INTEGER NOT NULL,
    alias      INTEGER NOT NULL,
    last_match INTEGER NOT NULL,
    last_day   INTEGER NOT NULL
) STRICT;

-- A row for each erasure that has yet to be taken out of the file's bytes, as earlier ones never were.
CREATE TABLE scrubs (id INTEGER PRIMARY KEY) STRICT;
INSERT INTO scrubs (id) SELECT 1 FROM sqlite_sequence LIMIT 1;

-- For that, the names are moved aside and back, a few at a time. Each is in one table.
ALTER TABLE names RENAME TO names_kept;
CREATE TABLE names_aside (
    guild  INTEGER NOT NULL,
    member INTEGER NOT NULL,
    name   TEXT NOT NULL,
    PRIMARY KEY (guild, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX names_aside_by_member ON names_aside (member);
CREATE TRIGGER name_set_aside AFTER INSERT ON names_aside BEGIN
    DELETE FROM names_kept WHERE guild = new.guild AND member = new.member;
END;
CREATE TRIGGER name_kept AFTER INSERT ON names_kept BEGIN
    DELETE FROM names_aside WHERE guild = new.guild AND member = new.member;
END;
CREATE VIEW names AS SELECT * FROM names_kept UNION ALL SELECT * FROM names_aside;

-- Ratings rank by their floor, so that a lucky newcomer does not pass an established player.
DROP INDEX standings_by_rating;
DROP INDEX standings_by_expiry;
ALTER TABLE standings DROP COLUMN settled;
ALTER TABLE standings DROP COLUMN settled_until;
-- With the deviation in it, ranks are counted from the index alone.
CREATE INDEX standings_by_rating ON standings (ledger, rating - 2 * deviation, rating, member, deviation)
    WHERE rating IS NOT NULL AND member > 0;

-- What a finished match earned, or the lesson that it calls for.
ALTER TABLE matches ADD COLUMN debrief TEXT;
CREATE INDEX results_over_engine ON results (member, guild, level) WHERE level IS NOT NULL AND score = 'W';
CREATE INDEX matches_sought ON matches (guild) WHERE live AND guest IS NULL AND level IS NULL;
CREATE INDEX matches_to_watch ON matches (guild) WHERE live AND guest IS NOT NULL;

CREATE VIEW scoresheets AS SELECT m.*,
    (SELECT name FROM names WHERE guild = m.guild AND member = m.host) AS host_name,
    (SELECT name FROM names WHERE guild = m.guild AND member = m.guest) AS guest_name
    FROM matches m;

-- Results, with what they did to the ratings as those stand now.
CREATE VIEW rated_results AS SELECT r.*, c.before, c.after, c.provisional,
    (SELECT name FROM names WHERE guild = r.guild AND member = r.opponent) AS opponent_name
    FROM results r
    LEFT JOIN ledgers l ON l.current AND (l.guild, l.season, l.category) = (r.guild, r.season, r.category)
    LEFT JOIN rating_changes c ON (c.ledger, c.match_id, c.seat) = (l.id, r.match_id, r.seat);

-- Where this installation has registered its commands: a server or, if 0, everywhere.
CREATE TABLE registrations (guild INTEGER PRIMARY KEY) STRICT;
