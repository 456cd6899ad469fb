-- One append-only table of names, whose rows are cleared and never deleted or enlarged. SQLite then
-- never moves a name to another page, so clearing a row removes the only copy. See db/privacy/names.rs.
DROP VIEW names;
CREATE TABLE names (
    guild  INTEGER,
    member INTEGER,
    name   TEXT
) STRICT;
INSERT INTO names (guild, member, name)
    SELECT guild, member, name FROM names_kept UNION ALL SELECT guild, member, name FROM names_aside;
DROP TABLE names_kept;
DROP TABLE names_aside;
CREATE UNIQUE INDEX names_by_guild ON names (guild, member) WHERE guild IS NOT NULL;
CREATE INDEX names_by_member ON names (member) WHERE member IS NOT NULL;

-- A hash of each erased user's or guild's id, so that a restore can repeat the erasure.
CREATE TABLE erasure_records (
    fingerprint   INTEGER PRIMARY KEY,
    erasure_count INTEGER NOT NULL
) STRICT;

DROP INDEX results_by_ledger;
CREATE INDEX results_by_season ON results (guild, season, category, seat);
DROP INDEX ledgers_current;
CREATE UNIQUE INDEX standings_sets_current ON standings_sets (guild, season, category) WHERE current;
