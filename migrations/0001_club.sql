-- Times are seconds since 1970. Guild 0 stands for direct messages. A negative member is the
-- alias of someone who asked to be erased.

CREATE TABLE servers (
    guild    INTEGER PRIMARY KEY,
    language TEXT CHECK (language IN ('en', 'ja')),
    zone     TEXT NOT NULL,
    season   INTEGER NOT NULL CHECK (season >= 1),
    channels TEXT NOT NULL CHECK (json_valid(channels)),
    erasing  INTEGER NOT NULL
) STRICT;

CREATE TABLE admin_log (
    id      INTEGER PRIMARY KEY,
    guild   INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    admin   INTEGER NOT NULL,
    action  TEXT NOT NULL,
    subject INTEGER -- a match, a member or a season, according to the action
) STRICT;
CREATE INDEX admin_log_by_guild ON admin_log (guild);

CREATE TABLE bars (
    guild  INTEGER NOT NULL,
    member INTEGER NOT NULL,
    PRIMARY KEY (guild, member)
) STRICT, WITHOUT ROWID;

CREATE TABLE members (
    member  INTEGER PRIMARY KEY,
    refuses INTEGER NOT NULL DEFAULT 0,
    lessons INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE names (
    guild  INTEGER NOT NULL,
    member INTEGER NOT NULL,
    name   TEXT NOT NULL,
    PRIMARY KEY (guild, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX names_by_member ON names (member);

-- AUTOINCREMENT, because the id of an erased match lives on in the buttons of its board.
CREATE TABLE matches (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    guild      INTEGER NOT NULL,
    channel    INTEGER NOT NULL,
    board      INTEGER,
    language   TEXT NOT NULL,
    host       INTEGER NOT NULL,
    guest      INTEGER CHECK (guest <> host),
    level      INTEGER CHECK (level BETWEEN 1 AND 5), -- the engine's; with no guest either, a seek
    game       TEXT NOT NULL,
    misere     INTEGER NOT NULL,
    heaps      INTEGER NOT NULL,
    clock      TEXT NOT NULL,
    format     TEXT NOT NULL,
    rated      INTEGER NOT NULL,
    start      TEXT, -- only if a player set it
    first      TEXT,
    tournament INTEGER,
    rematch    INTEGER,
    created    INTEGER NOT NULL,
    counts     INTEGER NOT NULL DEFAULT 1,
    assisted   INTEGER NOT NULL DEFAULT 0,
    live       INTEGER NOT NULL DEFAULT 1,
    phase      TEXT NOT NULL DEFAULT '"offered"',
    -- One or more games: [{"first": "host", "positions": [[1,2,3], [3,0,3]], "ending": null}].
    -- They share the match's row so that a move writes one row.
    games      TEXT NOT NULL DEFAULT '[]',
    step       INTEGER NOT NULL DEFAULT 0,
    deadline   INTEGER,
    allowance  INTEGER, -- the full time that the deadline was set from
    guarded    TEXT,    -- the position on which the engine advises nobody
    CHECK (guest IS NULL OR level IS NULL),
    CHECK (NOT rated OR (format = 'pair' AND level IS NULL AND start IS NULL))
) STRICT;
CREATE INDEX matches_by_host ON matches (host, created);
CREATE INDEX matches_by_guest ON matches (guest, created) WHERE guest IS NOT NULL;
CREATE INDEX matches_by_guild ON matches (guild, live, format);
CREATE INDEX matches_live_by_host ON matches (host) WHERE live;
CREATE INDEX matches_live_by_guest ON matches (guest) WHERE live;
CREATE INDEX matches_by_deadline ON matches (deadline) WHERE deadline IS NOT NULL;

-- The log: a row for each member of each match that was played out, in the order of finishing.
CREATE TABLE results (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    match_id INTEGER NOT NULL,
    seat     INTEGER NOT NULL CHECK (seat IN (0, 1)),
    guild    INTEGER NOT NULL,
    season   INTEGER NOT NULL,
    category TEXT NOT NULL,
    at       INTEGER NOT NULL,
    member   INTEGER NOT NULL,
    opponent INTEGER,
    level    INTEGER,
    score    TEXT NOT NULL CHECK (score IN ('W', 'D', 'L')),
    rated    INTEGER NOT NULL,
    counts   INTEGER NOT NULL,
    chances  INTEGER NOT NULL,
    kept     INTEGER NOT NULL CHECK (kept <= chances),
    voided   INTEGER NOT NULL DEFAULT 0,
    UNIQUE (match_id, seat),
    CHECK ((opponent IS NULL) <> (level IS NULL))
) STRICT;
CREATE INDEX results_by_member ON results (member, guild, id, voided, opponent, score, chances, kept);
CREATE INDEX results_by_ledger ON results (guild, season, category, seat);

-- A ledger holds what the log adds up to. A rebuild fills a draft, then swaps it in.
CREATE TABLE ledgers (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    guild    INTEGER NOT NULL,
    season   INTEGER NOT NULL,
    category TEXT NOT NULL,
    current  INTEGER NOT NULL,
    stale    INTEGER NOT NULL DEFAULT 0 -- changes to the log that it does not reflect
) STRICT;
CREATE UNIQUE INDEX ledgers_current ON ledgers (guild, season, category) WHERE current;

CREATE TABLE standings (
    ledger        INTEGER NOT NULL REFERENCES ledgers,
    member        INTEGER NOT NULL,
    rating        REAL,
    deviation     REAL,
    volatility    REAL,
    rated_at      INTEGER,
    settled       INTEGER NOT NULL,
    settled_until INTEGER,
    played        INTEGER NOT NULL,
    wins          INTEGER NOT NULL CHECK (wins <= played),
    level         INTEGER NOT NULL,
    streak        INTEGER NOT NULL,
    PRIMARY KEY (ledger, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_by_rating ON standings (ledger, settled, rating) WHERE rating IS NOT NULL AND member > 0;
CREATE INDEX standings_by_wins ON standings (ledger, wins, played DESC) WHERE played > 0 AND member > 0;
CREATE INDEX standings_by_level ON standings (ledger, level, streak) WHERE level > 0 AND member > 0;
CREATE INDEX standings_by_expiry ON standings (ledger, settled_until) WHERE settled;

CREATE TABLE rating_changes (
    ledger      INTEGER NOT NULL REFERENCES ledgers,
    match_id    INTEGER NOT NULL,
    seat        INTEGER NOT NULL,
    before      REAL NOT NULL,
    after       REAL NOT NULL,
    provisional INTEGER NOT NULL,
    PRIMARY KEY (ledger, match_id, seat)
) STRICT, WITHOUT ROWID;

-- A day's puzzle is drawn by lot when it is first asked for, so nobody can know it earlier.
CREATE TABLE puzzles (
    guild    INTEGER NOT NULL,
    day      INTEGER NOT NULL,
    position TEXT NOT NULL,
    ends     INTEGER NOT NULL,
    PRIMARY KEY (guild, day)
) STRICT, WITHOUT ROWID;

CREATE TABLE puzzle_answers (
    member INTEGER NOT NULL,
    guild  INTEGER NOT NULL,
    day    INTEGER NOT NULL,
    answer TEXT, -- the position left; null while the puzzle has only been looked at
    PRIMARY KEY (member, guild, day)
) STRICT, WITHOUT ROWID;
CREATE INDEX puzzle_answers_by_guild ON puzzle_answers (guild);

CREATE TABLE solvers (
    guild         INTEGER NOT NULL,
    member        INTEGER NOT NULL,
    solved        INTEGER NOT NULL,
    streak        INTEGER NOT NULL,
    best_streak   INTEGER NOT NULL,
    last_solved   INTEGER,
    best_run      INTEGER NOT NULL,
    run           INTEGER NOT NULL,
    practice      TEXT,
    practice_ends INTEGER CHECK ((practice IS NULL) = (practice_ends IS NULL)),
    practice_step INTEGER NOT NULL,
    PRIMARY KEY (guild, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX solvers_by_member ON solvers (member);
CREATE INDEX solvers_by_solved ON solvers (guild, solved, best_streak) WHERE solved > 0;
CREATE INDEX solvers_by_run ON solvers (guild, best_run, solved) WHERE best_run > 0;

CREATE TABLE tournaments (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    guild     INTEGER NOT NULL,
    channel   INTEGER NOT NULL,
    organiser INTEGER NOT NULL,
    language  TEXT NOT NULL,
    game      TEXT NOT NULL,
    misere    INTEGER NOT NULL,
    heaps     INTEGER NOT NULL,
    clock     TEXT NOT NULL,
    stage     TEXT NOT NULL DEFAULT 'open',
    message   INTEGER,
    thread    INTEGER,
    entrants  TEXT NOT NULL DEFAULT '[]', -- [[member, withdrawn], …]
    rounds    TEXT NOT NULL DEFAULT '[]'  -- lists of pairings, which name entrants by index
) STRICT;
CREATE INDEX tournaments_by_channel ON tournaments (guild, channel);
CREATE UNIQUE INDEX tournaments_one_per_channel ON tournaments (channel) WHERE stage IN ('open', 'running');

-- Posts and edits that the bot owes. Each is added in the transaction that made it necessary.
CREATE TABLE errands (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    channel  INTEGER NOT NULL,
    errand   TEXT NOT NULL UNIQUE,
    due      INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX errands_by_channel ON errands (channel);
