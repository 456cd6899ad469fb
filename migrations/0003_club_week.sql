-- Tournaments get a name, a system and a place in the calendar.
ALTER TABLE tournaments ADD COLUMN name TEXT;
ALTER TABLE tournaments ADD COLUMN folded_name TEXT; -- as it is searched
ALTER TABLE tournaments ADD COLUMN rated INTEGER NOT NULL DEFAULT 1; -- where the terms allow
ALTER TABLE tournaments ADD COLUMN system TEXT NOT NULL DEFAULT '{"rounds":null}';
ALTER TABLE tournaments ADD COLUMN starts INTEGER;
ALTER TABLE tournaments ADD COLUMN weekly TEXT;
ALTER TABLE tournaments ADD COLUMN opened INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN started INTEGER;
ALTER TABLE tournaments ADD COLUMN ended INTEGER;
ALTER TABLE tournaments ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tournaments ADD COLUMN idle_since INTEGER;
ALTER TABLE tournaments ADD COLUMN podium_message INTEGER;
ALTER TABLE tournaments ADD COLUMN due INTEGER; -- when it next changes with nobody asking

-- Being due gives an older tournament its date to lapse or, if it is finished, its podium.
UPDATE tournaments SET opened = unixepoch(), due = iif(stage IN ('open', 'finished'), 0, NULL),
    ended = iif(stage IN ('finished', 'cancelled'), unixepoch(), NULL),
    season = coalesce((SELECT season FROM servers WHERE guild = tournaments.guild), 1);
UPDATE tournaments SET opened = played.first, started = played.first,
    ended = iif(ended IS NULL, NULL, played.last), season = coalesce(played.season, tournaments.season)
    FROM (SELECT tournament, min(created) AS first, max(coalesce(at, created)) AS last, max(season) AS season
          FROM matches m LEFT JOIN results r ON r.match_id = m.id
          WHERE tournament IS NOT NULL GROUP BY tournament) AS played
    WHERE played.tournament = tournaments.id;

CREATE INDEX tournaments_by_due ON tournaments (due) WHERE due IS NOT NULL;
CREATE INDEX tournaments_by_name ON tournaments (guild, id, folded_name, season);

CREATE TABLE podiums (
    tournament INTEGER NOT NULL,
    member     INTEGER NOT NULL,
    guild      INTEGER NOT NULL,
    place      INTEGER NOT NULL CHECK (place BETWEEN 1 AND 3),
    PRIMARY KEY (tournament, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX podiums_by_member ON podiums (member, guild, tournament, place);

-- Where a finished season's podium is posted. The podium itself is read from its leaderboards.
CREATE TABLE season_posts (
    guild    INTEGER NOT NULL,
    season   INTEGER NOT NULL,
    channel  INTEGER NOT NULL,
    language TEXT NOT NULL,
    message  INTEGER,
    PRIMARY KEY (guild, season)
) STRICT, WITHOUT ROWID;

CREATE TABLE daily_posts (
    guild        INTEGER PRIMARY KEY,
    enabled      INTEGER NOT NULL,
    channel      INTEGER NOT NULL,
    hour         INTEGER NOT NULL CHECK (hour BETWEEN 0 AND 23),
    language     TEXT NOT NULL,
    unanswered   INTEGER NOT NULL,
    trouble      TEXT,
    -- The latest post. Until Discord has given it an id, `sent` is when it was first tried.
    last_day     INTEGER,
    last_channel INTEGER,
    last_message INTEGER,
    sent         INTEGER
) STRICT;

-- Members who asked to be pinged by the daily post.
CREATE TABLE subscribers (
    guild  INTEGER NOT NULL,
    member INTEGER NOT NULL,
    PRIMARY KEY (guild, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX subscribers_by_member ON subscribers (member);

-- Of older answers, those in a member's present streak are known to have been right.
ALTER TABLE puzzle_answers ADD COLUMN correct INTEGER NOT NULL DEFAULT 0;
UPDATE puzzle_answers SET correct = 1 FROM solvers s
    WHERE (s.guild, s.member) = (puzzle_answers.guild, puzzle_answers.member)
      AND day <= last_solved AND day > last_solved - max(streak, 1);
DROP INDEX puzzle_answers_by_guild;
CREATE INDEX puzzle_answers_by_day ON puzzle_answers (guild, day, correct);

CREATE INDEX results_by_time ON results (guild, at, member)
    WHERE score = 'W' AND opponent IS NOT NULL AND counts AND NOT voided;

-- An instant, so that a change of time zone cannot end a streak early.
ALTER TABLE solvers ADD COLUMN streak_ends INTEGER;
UPDATE solvers SET streak_ends =
    (SELECT ends + 86400 FROM puzzles WHERE guild = solvers.guild AND day = last_solved);

-- Practice runs and rushes.
CREATE TABLE runs (
    guild    INTEGER NOT NULL,
    member   INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    best     INTEGER NOT NULL,
    best_at  INTEGER NOT NULL,
    score    INTEGER NOT NULL,
    misses   INTEGER NOT NULL,
    position TEXT,
    ends     INTEGER CHECK ((position IS NULL) = (ends IS NULL)),
    step     INTEGER NOT NULL,
    PRIMARY KEY (guild, member, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX runs_by_member ON runs (member);
CREATE INDEX runs_by_best ON runs (guild, kind, best, best_at DESC) WHERE best > 0;
INSERT INTO runs (guild, member, kind, best, best_at, score, misses, position, ends, step)
    SELECT guild, member, 'practice', best_run, 0, run, 0, practice, practice_ends, practice_step
    FROM solvers WHERE practice_step > 0 OR best_run > 0;
DROP INDEX solvers_by_run;
ALTER TABLE solvers DROP COLUMN practice_ends;
ALTER TABLE solvers DROP COLUMN practice;
ALTER TABLE solvers DROP COLUMN practice_step;
ALTER TABLE solvers DROP COLUMN run;
ALTER TABLE solvers DROP COLUMN best_run;
