-- Several judges on one site, and what the operator says of users and problems. It only adds
-- tables, so a database that is only read can have them as temporary ones.

CREATE TABLE sources (
    id INTEGER PRIMARY KEY, -- 1 is the main source; it tells the band of a submission's id
    name TEXT NOT NULL UNIQUE,
    judge TEXT -- the judge that the main source has turned out to be
) STRICT;

INSERT INTO sources SELECT 1, 'main', (SELECT 'uhunt' FROM problems WHERE uhunt_pid IS NOT NULL);

CREATE TABLE word_ids (
    id INTEGER PRIMARY KEY, -- the submission's
    source_id INTEGER NOT NULL,
    word TEXT NOT NULL, -- its id at the source
    UNIQUE (source_id, word)
) STRICT;

CREATE TABLE deleted_submissions (id INTEGER PRIMARY KEY) STRICT;

CREATE TABLE problem_details (
    problem_id INTEGER PRIMARY KEY,
    details TEXT NOT NULL -- JSON: its source, tags, rating and solvers, and whether it is shown
) STRICT;

INSERT INTO problem_details
SELECT id, json_object('source', iif(url LIKE '%//atcoder.jp/%', 'atcoder', 'codeforces'))
FROM problems WHERE url LIKE 'https://codeforces.com/%' OR url LIKE 'https://atcoder.jp/%';

CREATE TABLE profiles (
    user_id INTEGER PRIMARY KEY,
    profile TEXT NOT NULL -- JSON: the display name, groups and handles, and whether they are hidden
) STRICT;

CREATE TABLE followed (
    source TEXT NOT NULL,
    target TEXT NOT NULL, -- JSON: a handle, a file, a URL, or the judge's problems
    followed TEXT NOT NULL, -- JSON: all of it, with how far it has been read
    PRIMARY KEY (source, target)
) STRICT;
