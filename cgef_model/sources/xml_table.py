"""Parse one table of a dump strictly, from chunks of bytes, in constant memory."""

import codecs
import json
import re

from lxml import etree

from cgef_model.errors import SourceError
from cgef_model.records import Record
from cgef_model.sources.rows import READERS, UNREADABLE, Row
from cgef_model.store.staging import Skipped

MAX_ROW_BYTES = 8 << 20

_FEED_BYTES = 128 << 10
# Character references that XML forbids and dumps contain: most controls, surrogates, U+FFFE and U+FFFF.
_FORBIDDEN = re.compile(
    rb"&#(?!xA;)(?i:x(d[89ab][0-9a-f]{2});&#x(d[c-f][0-9a-f]{2})"
    rb"|x0{0,8}(?:[0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef])"
    rb"|0{0,8}(?:[0-8]|1[124-9]|2[0-9]|3[01]|6553[45]"
    rb"|5529[6-9]|55[3-9][0-9]{2}|56[0-9]{3}|57[0-2][0-9]{2}|573[0-3][0-9]|5734[0-3]));"
)
_HTML = re.compile(rb"<(!doctype html|html|head|body|title|script)\b", re.IGNORECASE)
# Not NUL: a run of those is a hole in the file, and closing it would splice two rows.
_RAW_CONTROLS = bytes({*range(1, 32)} - {*b"\t\n\r"})


def looks_like_markup(start: bytes) -> bool:
    return start.decode(json.detect_encoding(start), "ignore").lstrip().startswith("<")


def web_page(name: str) -> SourceError:
    return SourceError(
        f"{name} is a web page, not a dump: probably a login or error page that was saved in its place. "
        "Log in, then download the dump again."
    )


class XmlTable:
    """Give `feed` the file's bytes in any pieces, then call `finish`. Each returns the records that are complete."""

    def __init__(self, table: str, name: str) -> None:
        self._name = name
        self._rows = _Rows(table, name)
        self._parser = etree.XMLParser(target=self._rows, encoding="utf-8", resolve_entities="internal")  # type: ignore[arg-type]
        self._decoder: codecs.IncrementalDecoder | None = None
        self._started = False
        self._held = b""
        self._since_last_row = 0

    def feed(self, data: bytes) -> list[Record | Skipped]:
        for start in range(0, len(data), _FEED_BYTES):
            self._parse(data[start : start + _FEED_BYTES], last=False)
        return self._rows.take()

    def finish(self) -> list[Record | Skipped]:
        if not self._started and not self._held:
            raise SourceError(f"{self._name} is empty. Download or unpack the dump again.")
        self._parse(b"", last=True)
        return self._rows.take()

    def _parse(self, data: bytes, last: bool) -> None:
        seen = self._rows.seen
        try:
            self._parser.feed(self._cleaned(data, last))
            if last:
                self._parser.close()
        except (etree.XMLSyntaxError, UnicodeError) as error:
            problem = "is cut short" if last else "is damaged"
            raise SourceError(
                f"{self._name} {problem} after {self._rows.seen:,} rows ({str(error).partition(' (')[0]}). "
                "Download or unpack the dump again."
            ) from None
        self._since_last_row = 0 if self._rows.seen > seen else self._since_last_row + len(data)
        if self._since_last_row > MAX_ROW_BYTES:
            raise SourceError(
                f"{self._name} has a row of over {MAX_ROW_BYTES >> 20} MB after row {seen:,}, which no real dump has."
            )

    def _cleaned(self, data: bytes, last: bool) -> bytes:
        """UTF-8 that a strict parser accepts. An unfinished tag waits, so that no reference is cut in two."""
        if not self._started:
            data, self._held = self._held + data, b""
            if len(data) < 4 and not last:
                self._held = data
                return b""
            self._started = True
            if _HTML.search(data, 0, 1024):
                raise web_page(self._name)
            if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
                self._decoder = codecs.getincrementaldecoder(encoding)()
        if self._decoder:
            data = self._decoder.decode(data, last).encode()
        data = self._held + data
        cut = len(data) if last else data.rfind(b">") + 1
        self._held = data[cut:]
        return _FORBIDDEN.sub(_mend, data[:cut].translate(None, _RAW_CONTROLS))


def _mend(reference: re.Match[bytes]) -> bytes:
    """A surrogate pair becomes its character; any other forbidden reference is dropped."""
    return bytes.fromhex((reference[1] + reference[2]).decode()).decode("utf-16-be").encode() if reference[1] else b""


class _Rows:
    """The parser's target: no tree is built."""

    def __init__(self, table: str, name: str) -> None:
        self._table, self._name, self._read = table, name, READERS[table]
        self._records: list[Record | Skipped] = []
        self._depth = 0
        self.seen = 0

    def doctype(self, *identifiers: object) -> None:
        """Entities can only be declared here, so none is ever expanded or fetched."""
        raise SourceError(f"{self._name} has a DOCTYPE, which can declare entities. No real dump has one.")

    def start(self, tag: str, row: Row) -> None:
        self._depth += 1
        if tag == "row" and self._depth == 2:
            self.seen += 1
            try:
                record = self._read(row)
            except UNREADABLE:
                record = Skipped(f"{self._table} with a missing or unreadable id or date")
            if record:
                self._records.append(record)
        elif self._depth > 1 or tag.lower() != self._table:
            raise SourceError(
                f"{self._name} is not a dump's table of {self._table}: it holds <{tag[:40]}>. "
                "Give the dump's archive, its folder or its Posts.xml."
            )

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass

    def take(self) -> list[Record | Skipped]:
        records, self._records = self._records, []
        return records
