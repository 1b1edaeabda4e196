-- Our teams' programs, and where the problems that judge them are.

ALTER TABLE contests ADD packages TEXT; -- JSON: the set's path and each problem's package, or null
ALTER TABLE contests ADD key_seeds TEXT; -- JSON: what the keys of renamed teams are made from
ALTER TABLE contest_runs ADD program TEXT; -- JSON: its language and how far it is judged, or null

CREATE TABLE contest_sources (
    contest_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    source BLOB NOT NULL,
    report TEXT, -- JSON: the compiler's messages, and the result of each test
    PRIMARY KEY (contest_id, run_id)
) STRICT;
