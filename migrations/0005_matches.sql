-- The rule of a subtraction game, if the terms fix it, and the rule of `protected_position`.
ALTER TABLE matches ADD COLUMN takes TEXT;
ALTER TABLE matches ADD COLUMN protected_takes TEXT;
ALTER TABLE matches ADD COLUMN board_kind TEXT NOT NULL DEFAULT 'channel';
ALTER TABLE matches ADD COLUMN shows_rules INTEGER NOT NULL DEFAULT 1;
ALTER TABLE matches ADD COLUMN open_page INTEGER;
ALTER TABLE matches ADD COLUMN ping_message INTEGER;
ALTER TABLE matches ADD COLUMN unscored INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN voluntary INTEGER NOT NULL DEFAULT 0;

CREATE INDEX matches_unplayed ON matches (created) WHERE NOT live
    AND phase IN ('{"over":"declined"}', '{"over":"cancelled"}', '{"over":"expired"}');
DROP INDEX matches_sought;
CREATE INDEX matches_seeks ON matches (guild, channel) WHERE live AND guest IS NULL AND level IS NULL;

-- At most one row: the last time at which the bot is known to have been reachable.
CREATE TABLE last_health_check (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    at INTEGER NOT NULL
) STRICT;
