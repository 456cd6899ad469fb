-- The open puzzles and problems on which a user has received engine advice. Their answer to such a
-- puzzle does not count. A row outlasts the user's erasure, and is deleted once it expires.
CREATE TABLE advised_puzzles (
    user_id    INTEGER NOT NULL,
    puzzle     TEXT NOT NULL, -- the rules and the position
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (user_id, puzzle)
) STRICT, WITHOUT ROWID;
CREATE INDEX advised_puzzles_by_expiry ON advised_puzzles (expires_at);
