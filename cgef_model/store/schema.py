"""The tables of a site's facts."""

from cgef_model.records import Answer, Comment, Duplicate, Question, Record, User

VERSION = 1

MetaValue = int | float | str | None

# `synced` is when the API last wrote the row, and null for a dump's rows.
# `removed` lists posts that the API no longer has, so that reading the same dump again does not bring them back.
# `arrays` caches the History; any change to questions or answers renews it in the same transaction.
TABLES = f"""
PRAGMA user_version = {VERSION};
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
CREATE TABLE questions (
    id INTEGER PRIMARY KEY, created INTEGER NOT NULL, asker_id INTEGER, title TEXT NOT NULL, tags TEXT NOT NULL,
    score INTEGER NOT NULL, accepted_answer_id INTEGER, closed INTEGER, synced INTEGER, body TEXT
);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY, question_id INTEGER NOT NULL, created INTEGER NOT NULL, user_id INTEGER,
    score INTEGER NOT NULL, synced INTEGER
);
CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT NOT NULL, last_visit INTEGER, synced INTEGER);
CREATE TABLE comments (
    question_id INTEGER NOT NULL, user_id INTEGER NOT NULL, created INTEGER NOT NULL, synced INTEGER,
    PRIMARY KEY (question_id, user_id, created)
) WITHOUT ROWID;
CREATE TABLE duplicates (question_id INTEGER PRIMARY KEY, original_id INTEGER NOT NULL, synced INTEGER);
CREATE TABLE removed (id INTEGER PRIMARY KEY, synced INTEGER NOT NULL);
CREATE TABLE arrays (name TEXT PRIMARY KEY, dtype TEXT NOT NULL, data BLOB NOT NULL);
"""

# Bodies are nine tenths of `questions`. A scan that does not want them reads the covering index instead.
INDEXES = """
CREATE INDEX answers_by_question ON answers (question_id);
CREATE INDEX questions_by_time ON questions (
    created, id, asker_id, title, tags, score, accepted_answer_id, closed, synced
);
"""

TABLE_OF: dict[type[Record], str] = {
    Question: "questions",
    Answer: "answers",
    User: "users",
    Comment: "comments",
    Duplicate: "duplicates",
}
