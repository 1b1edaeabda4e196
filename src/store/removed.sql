-- So that the next import of the same log does not bring a removed user back.

CREATE TABLE removed_names (
    name TEXT PRIMARY KEY,
    last_id INTEGER NOT NULL -- no submission up to this id is taken under the name
) STRICT;
