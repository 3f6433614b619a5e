ALTER TABLE audit ADD COLUMN approved_by TEXT;
ALTER TABLE withheld ADD COLUMN caller TEXT NOT NULL DEFAULT '';
CREATE TABLE proposals (
    id INTEGER PRIMARY KEY, proposal_id TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, expires_at INTEGER NOT NULL,
    caller TEXT NOT NULL, instances TEXT NOT NULL, source TEXT NOT NULL, tool TEXT NOT NULL,
    is_destructive INTEGER NOT NULL, summary TEXT NOT NULL, rationale TEXT, issue_id INTEGER, request TEXT NOT NULL,
    gist TEXT NOT NULL, status TEXT NOT NULL DEFAULT 'pending', decided_at INTEGER, decided_by TEXT, reason TEXT,
    change_id TEXT, verified INTEGER, detail TEXT
) STRICT;
CREATE INDEX proposals_by_caller ON proposals (caller, status);
CREATE INDEX proposals_by_issue ON proposals (issue_id) WHERE issue_id IS NOT NULL;
