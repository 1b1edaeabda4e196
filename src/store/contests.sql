-- Practices and virtual contests. Times on a contest's clock are milliseconds since its start.

CREATE TABLE contests (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never given again, so an old link opens no other contest
    created INTEGER NOT NULL, -- Unix seconds
    title TEXT NOT NULL,
    freeze_ms INTEGER NOT NULL, -- before the end; 0 for no freeze
    teams TEXT NOT NULL, -- JSON: [{"name", "members"}]
    codes TEXT NOT NULL, -- JSON: each problem's code on the judge, or null
    takes_all INTEGER NOT NULL, -- whether every team of a followed judge joins
    revealed TEXT NOT NULL, -- JSON: the frozen cells that have been shown
    command TEXT NOT NULL, -- JSON: the options of the `upsolve practice` that made it, or null
    last_run INTEGER NOT NULL
) STRICT;

CREATE TABLE contest_fields (
    contest_id INTEGER PRIMARY KEY,
    field TEXT NOT NULL -- JSON: the length, the rule, the problems, the ghosts and their runs
) STRICT;

CREATE TABLE contest_clocks (
    contest_id INTEGER NOT NULL,
    since_ms INTEGER NOT NULL, -- Unix milliseconds at which the clock was set so
    at_ms INTEGER NOT NULL,
    running INTEGER NOT NULL,
    speed REAL NOT NULL,
    PRIMARY KEY (contest_id, since_ms)
) STRICT, WITHOUT ROWID;

CREATE TABLE contest_runs (
    contest_id INTEGER NOT NULL,
    id INTEGER NOT NULL,
    team TEXT NOT NULL, -- JSON: its names
    problem TEXT NOT NULL, -- JSON: its names
    at_ms INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    feed_id TEXT, -- its id on a followed judge
    tag TEXT, -- what its sender calls it
    PRIMARY KEY (contest_id, id)
) STRICT, WITHOUT ROWID;
