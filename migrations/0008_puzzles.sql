-- The season in which a daily puzzle was drawn. For older ones, the admin log dates the seasons.
ALTER TABLE puzzles ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
UPDATE puzzles SET season = max(1, servers.season - (SELECT count(*) FROM admin_log
    WHERE guild = puzzles.guild AND action = 'season' AND at >= puzzles.ends))
    FROM servers WHERE servers.guild = puzzles.guild AND servers.season > 1;
CREATE INDEX puzzles_by_end ON puzzles (ends);

ALTER TABLE puzzle_answers ADD COLUMN answered INTEGER;

-- The subtraction rule of the current puzzle, or the one that the member chose.
ALTER TABLE runs ADD COLUMN takes TEXT;
CREATE INDEX runs_by_end ON runs (ends) WHERE ends IS NOT NULL;

-- A problem has a position. A race has a kind of run, and the seed of its positions.
CREATE TABLE puzzle_posts (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    nonce    INTEGER NOT NULL,
    guild    INTEGER NOT NULL,
    channel  INTEGER NOT NULL,
    message  INTEGER,
    language TEXT NOT NULL,
    author   INTEGER, -- null once erased
    season   INTEGER NOT NULL,
    created  INTEGER NOT NULL,
    ends     INTEGER NOT NULL, -- the end of a problem, or of the time to enter a race
    game     TEXT CHECK ((game IS NULL) = (position IS NULL)),
    misere   INTEGER NOT NULL,
    takes    TEXT,
    position TEXT,
    run_kind TEXT CHECK ((position IS NULL) <> (run_kind IS NULL)),
    seed     INTEGER CHECK ((seed IS NULL) = (run_kind IS NULL))
) STRICT;
CREATE INDEX puzzle_posts_by_guild ON puzzle_posts (guild, ends);
CREATE INDEX puzzle_posts_by_author ON puzzle_posts (author, created);
CREATE INDEX puzzle_posts_by_end ON puzzle_posts (ends);

-- One member's answer to a problem, or their rush in a race.
CREATE TABLE puzzle_entries (
    post     INTEGER NOT NULL REFERENCES puzzle_posts,
    member   INTEGER NOT NULL,
    score    INTEGER NOT NULL,
    elapsed  INTEGER, -- seconds until the last correct answer
    answer   TEXT,    -- the position after the move, or 'none'
    misses   INTEGER NOT NULL DEFAULT 0,
    position TEXT,
    takes    TEXT,
    ends     INTEGER CHECK ((position IS NULL) = (ends IS NULL)),
    revision INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (post, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX puzzle_entries_by_member ON puzzle_entries (member);
CREATE INDEX puzzle_entries_by_end ON puzzle_entries (ends) WHERE ends IS NOT NULL;
