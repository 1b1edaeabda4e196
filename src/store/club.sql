-- The club, and practices with a clock for each team. Until `club` has its row, the roster is the
-- teams of the practices.

ALTER TABLE contests ADD own_clocks TEXT; -- JSON: the last date to start and each team's clock, or null
ALTER TABLE contests ADD reveals_itself TEXT; -- JSON
ALTER TABLE contests ADD tie TEXT; -- JSON: whether it counts in the season, and uses the roster's keys

CREATE TABLE club (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    club TEXT NOT NULL -- JSON: the roster, and the season's target
) STRICT;

CREATE TABLE club_boards (
    id INTEGER PRIMARY KEY,
    board TEXT NOT NULL -- JSON: the field, its packages, and which rows are our teams'
) STRICT;
