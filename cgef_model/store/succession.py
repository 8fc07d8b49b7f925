"""Whether a dump may take the place of the stored facts, and what of them outlives it."""

import sqlite3
from collections.abc import Sequence

from cgef_model.errors import SourceError
from cgef_model.store.facts import Facts
from cgef_model.store.schema import TABLE_OF, MetaValue
from cgef_model.times import iso_time

_MINUTE = 60  # spreadsheets drop the seconds
_SAMPLE = 1000


class NeedsReplaceError(SourceError):
    """The dump is sound, but storing it would throw away facts."""


def same_moment(one: int, other: int) -> bool:
    return abs(one - other) < _MINUTE


def most_agree(agreements: Sequence[bool]) -> bool:
    """One is not enough, since a site and its meta open in the same minute, and both number their posts from 1."""
    return 2 * sum(agreements) > len(agreements)


def is_same_site(new: Facts, old: Facts) -> bool:
    """Whether posts with equal ids were made at the same time."""
    agreements = []
    for table in "questions", "answers":
        (start,) = max(facts.select(f"SELECT ifnull(min(id), 0) FROM {table}")[0] for facts in (new, old))
        sample = f"SELECT id, created FROM {table} WHERE id >= ? ORDER BY id LIMIT {_SAMPLE}"
        ours, theirs = dict(new.select(sample, start)), dict(old.select(sample, start))
        agreements += [same_moment(ours[id], theirs[id]) for id in ours.keys() & theirs.keys()]
    return most_agree(agreements)


def is_older(new: Facts, old: Facts) -> bool:
    return bool(new.meta["dump_until"] // _MINUTE < old.meta["dump_until"] // _MINUTE)


def check_succession(new: Facts, old: Facts, name: str) -> None:
    """Refuse a dump that would throw away facts which the user probably wants."""
    kept = "Nothing was changed."
    if not is_same_site(new, old):
        raise NeedsReplaceError(
            f"This is a dump of a different site: it shares no posts with {name}. {kept} "
            f"Keep both by giving it another name with --site, or overwrite {name} with --replace."
        )
    if is_older(new, old):
        raise NeedsReplaceError(
            f"This dump is older than the last one read for {name}: it ends at {iso_time(new.meta['dump_until'])}, "
            f"not {iso_time(old.meta['dump_until'])}. {kept} To go back to it, add --replace."
        )
    ((before,),) = old.select("SELECT count(*) FROM questions WHERE synced IS NULL")
    if 2 * new.meta["questions"] < before:
        raise NeedsReplaceError(
            f"This is only a part of {name}: it has {new.meta['questions']:,} questions, and {before:,} are stored. "
            f"{kept} Give it another name with --site, or keep this part alone with --replace."
        )


def inherit_meta(new: Facts, old: Facts) -> dict[str, MetaValue]:
    """Where a sync has got to holds only if the new dump reaches the old one's end, and does not pass the sync."""
    unbroken = not is_older(new, old) and old.meta["data_until"] >= new.meta["dump_until"]
    kept = {key: value for key, value in old.meta.items() if unbroken and key not in new.meta}
    return kept | {"host": new.meta["host"] or old.meta.get("host")}


def carry_over(staged: sqlite3.Connection, old: Facts, dump_until: int, *, missing_tables: bool) -> None:
    """Copy what the API said after the dump ends.

    With `missing_tables`, also keep the names, comments and duplicate marks where the new dump has none at all.
    """
    staged.execute("BEGIN")
    for kind, table in TABLE_OF.items():
        columns = (*kind._fields, "synced")
        everything = missing_tables and table not in ("questions", "answers") and _is_empty(staged, table)
        rows = old.connection.execute(
            f"SELECT {', '.join(columns)} FROM {table} WHERE {'1 OR' if everything else ''} synced > ?", [dump_until]
        )
        copy = f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        staged.executemany(copy, rows)
    removed = old.select("SELECT id, synced FROM removed WHERE synced > ?", dump_until)
    staged.executemany("INSERT INTO removed VALUES (?, ?)", removed)
    staged.execute("COMMIT")


def drop_removed(connection: sqlite3.Connection) -> None:
    """Delete the posts listed in `removed`, and whatever hangs from a question that is not there."""
    for table in "questions", "answers":
        connection.execute(f"DELETE FROM {table} WHERE id IN (SELECT id FROM removed)")
    for table in "answers", "comments", "duplicates":
        orphans = f"SELECT question_id FROM {table} EXCEPT SELECT id FROM questions"
        connection.execute(f"DELETE FROM {table} WHERE question_id IN ({orphans})")


def _is_empty(connection: sqlite3.Connection, table: str) -> bool:
    return connection.execute(f"SELECT 1 FROM {table}").fetchone() is None
