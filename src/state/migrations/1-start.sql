CREATE TABLE tokens (
    hash TEXT PRIMARY KEY, request TEXT NOT NULL, targets TEXT NOT NULL,
    issued_at INTEGER NOT NULL, expires_at INTEGER NOT NULL
) STRICT;
CREATE TABLE usage (meter TEXT NOT NULL, at INTEGER NOT NULL, amount INTEGER NOT NULL) STRICT;
CREATE INDEX usage_by_meter ON usage (meter, at);
CREATE TABLE withheld (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, instance TEXT NOT NULL, source TEXT NOT NULL,
    tool TEXT NOT NULL, summary TEXT NOT NULL, method TEXT NOT NULL, path TEXT NOT NULL, body TEXT
) STRICT;
CREATE TABLE audit (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, change_id TEXT NOT NULL UNIQUE, caller TEXT NOT NULL,
    instance TEXT NOT NULL, source TEXT NOT NULL, tool TEXT NOT NULL, summary TEXT NOT NULL, undoes TEXT,
    outcome TEXT NOT NULL DEFAULT 'unknown', detail TEXT, reversal TEXT, redacted INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_by_undone ON audit (undoes) WHERE undoes IS NOT NULL;
CREATE TABLE stash (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at INTEGER NOT NULL) STRICT;
CREATE TABLE readings (
    instance TEXT NOT NULL, download TEXT NOT NULL, bytes_left INTEGER NOT NULL, since INTEGER NOT NULL,
    PRIMARY KEY (instance, download)
) STRICT;
CREATE TABLE repairs (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, repair_id TEXT NOT NULL, instance TEXT NOT NULL, record TEXT NOT NULL
) STRICT;
CREATE INDEX repairs_by_repair ON repairs (repair_id);
CREATE TABLE searches (instance TEXT NOT NULL, item INTEGER NOT NULL, at INTEGER NOT NULL) STRICT;
CREATE INDEX searches_by_item ON searches (instance, item);
CREATE TABLE snippets (caller TEXT NOT NULL, name TEXT NOT NULL, code TEXT NOT NULL, PRIMARY KEY (caller, name)) STRICT;
