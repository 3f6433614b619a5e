-- AUTOINCREMENT, so that a proposal or a webhook's text never comes to mean a later thread.
CREATE TABLE threads (
    id INTEGER PRIMARY KEY AUTOINCREMENT, opened_at INTEGER NOT NULL, updated_at INTEGER NOT NULL,
    status TEXT NOT NULL, reporter TEXT NOT NULL, subject TEXT NOT NULL, instance TEXT, item TEXT
) STRICT;
CREATE TABLE messages (
    id INTEGER PRIMARY KEY, thread INTEGER NOT NULL, at INTEGER NOT NULL,
    author TEXT NOT NULL, role TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_thread ON messages (thread);
