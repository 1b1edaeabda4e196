-- What keeps a practice's results as they were.

ALTER TABLE contests ADD lock TEXT; -- JSON: whether it is locked, and then the runs that counted
ALTER TABLE contests ADD judge TEXT; -- JSON: a followed judge's start, and its teams that have counted
ALTER TABLE contests ADD arrivals TEXT; -- JSON: the times of submissions that the clock could not tell again
