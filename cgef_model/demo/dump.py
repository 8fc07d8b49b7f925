"""Write records as a dump's XML files, so that the demo is read the way a real site is."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from cgef_model.records import Answer, Comment, Duplicate, Question, Record, User
from cgef_model.times import iso_time


def write_dump(records: Iterable[Record], folder: Path) -> Path:
    tables: dict[str, list[dict[str, str]]] = defaultdict(list)
    for record in records:
        table, row = _row(record)
        tables[table].append({name: str(value) for name, value in row.items() if value is not None})
    folder.mkdir(parents=True, exist_ok=True)
    for table, rows in tables.items():
        root = etree.Element(table.lower())
        root.extend(etree.Element("row", row) for row in rows)
        text = etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
        (folder / f"{table}.xml").write_bytes(text)
    return folder


def _row(record: Record) -> tuple[str, dict[str, object]]:
    match record:
        case Question():
            return "Posts", {
                "Id": record.id,
                "PostTypeId": 1,
                "CreationDate": _time(record.created),
                "OwnerUserId": record.asker_id,
                "Title": record.title,
                "Tags": "".join(f"<{tag}>" for tag in record.tags.split()),
                "Score": record.score,
                "AcceptedAnswerId": record.accepted_answer_id,
                "ClosedDate": _time(record.closed),
                "Body": record.body,
            }
        case Answer():
            return "Posts", {
                "Id": record.id,
                "PostTypeId": 2,
                "ParentId": record.question_id,
                "CreationDate": _time(record.created),
                "OwnerUserId": record.user_id,
                "Score": record.score,
            }
        case User():
            return "Users", {"Id": record.id, "DisplayName": record.name, "LastAccessDate": _time(record.last_visit)}
        case Comment():
            return "Comments", {
                "PostId": record.question_id,
                "UserId": record.user_id,
                "CreationDate": _time(record.created),
            }
        case Duplicate():
            return "PostLinks", {"PostId": record.question_id, "RelatedPostId": record.original_id, "LinkTypeId": 3}


def _time(seconds: int | None) -> str | None:
    return None if seconds is None else iso_time(seconds).replace("Z", ".000")
