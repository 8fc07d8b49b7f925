"""The tables of a site's facts."""

VERSION = 1

# `synced` is when the API last wrote the row, and null for a dump's rows.
# `arrays` caches the History; any change to questions or answers empties it in the same transaction.
TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
CREATE TABLE questions (
    id INTEGER PRIMARY KEY, created INTEGER NOT NULL, asker_id INTEGER, title TEXT NOT NULL, tags TEXT NOT NULL,
    score INTEGER NOT NULL, accepted_answer_id INTEGER, closed INTEGER, body TEXT, synced INTEGER
);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY, question_id INTEGER NOT NULL, created INTEGER NOT NULL, user_id INTEGER,
    score INTEGER NOT NULL, synced INTEGER
);
CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT NOT NULL, last_visit INTEGER, synced INTEGER);
CREATE TABLE comments (question_id INTEGER NOT NULL, user_id INTEGER NOT NULL, created INTEGER NOT NULL);
CREATE TABLE duplicates (question_id INTEGER PRIMARY KEY, original_id INTEGER NOT NULL);
CREATE TABLE arrays (name TEXT PRIMARY KEY, dtype TEXT NOT NULL, data BLOB NOT NULL);
"""

INDEXES = """
CREATE INDEX answers_by_question ON answers (question_id);
CREATE INDEX comments_by_question ON comments (question_id);
"""
