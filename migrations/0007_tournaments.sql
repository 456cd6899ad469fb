-- A channel may have several active tournaments.
DROP INDEX tournaments_one_per_channel;
CREATE INDEX tournaments_active ON tournaments (guild, channel) WHERE stage IN ('open', 'running');

-- The rule of a subtraction game, if the organiser fixed one.
ALTER TABLE tournaments ADD COLUMN takes TEXT;

-- A weekly series is identified by its first tournament. `scores` has each entrant's half points,
-- or null if they played no match, so that the series' table does not parse `rounds`.
ALTER TABLE tournaments ADD COLUMN series INTEGER;
ALTER TABLE tournaments ADD COLUMN scores TEXT;
CREATE INDEX tournaments_by_series ON tournaments (series) WHERE series IS NOT NULL;

-- A tournament continues a series if it was opened when the channel's previous one ended.
UPDATE tournaments SET series = (
    SELECT max(id) FROM tournaments first
    WHERE (first.guild, first.channel) = (tournaments.guild, tournaments.channel)
      AND first.id <= tournaments.id AND first.weekly IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM tournaments previous
        WHERE (previous.guild, previous.channel) = (first.guild, first.channel)
          AND previous.id < first.id AND previous.weekly IS NOT NULL
          AND previous.stage IN ('finished', 'lapsed') AND previous.ended = first.opened)
) WHERE weekly IS NOT NULL;

-- The update of a due tournament computes its `scores`.
UPDATE tournaments SET due = 0 WHERE stage IN ('running', 'finished')
    AND series IN (SELECT series FROM tournaments WHERE stage IN ('open', 'running'));

-- Members who asked for a reminder before each tournament of a series.
CREATE TABLE series_subscribers (
    series INTEGER NOT NULL,
    member INTEGER NOT NULL,
    guild  INTEGER NOT NULL,
    PRIMARY KEY (series, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX series_subscribers_by_member ON series_subscribers (member);
