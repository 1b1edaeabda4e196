-- So that the next import of the same log does not bring a removed user back.

DROP TABLE IF EXISTS removed_names;

CREATE TABLE removed_names (
    name TEXT PRIMARY KEY,
    last_time INTEGER NOT NULL -- no submission up to this Unix second is taken under the name
) STRICT;
