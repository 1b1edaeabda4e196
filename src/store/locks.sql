-- What keeps a practice's results as they were.

ALTER TABLE contests ADD lock TEXT; -- JSON: whether it is locked, and then the runs that counted
ALTER TABLE contests ADD judge TEXT; -- JSON: a followed judge's start, and its teams that have counted
ALTER TABLE contests ADD arrivals TEXT; -- JSON: the dates and times of the site's submissions
