"""A loopback server that serves a dump's rows as the Stack Exchange API 2.3, and enforces its documented limits.

python -m tests.api_server FOLDER    # serves an unpacked dump until Ctrl-C, and prints its address
"""

import gzip
import html
import json
import re
import sys
import threading
import time
from bisect import bisect_left
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.dump_rows import read_tables, seconds

SORT_FIELDS = {"activity": "last_activity_date", "creation": "creation_date", "reputation": "reputation"}


class Refusal(Exception):
    """An error reply: its id, name and message."""


class ApiServer:
    """Rows are dicts of a dump's attributes. Votes, acceptances and closures do not count as activity, as on the site.

    `faults` maps a request's number, from 1, to "throttle", "html", "drop", "backoff", or a function to call first.
    `violations` lists every breach of a limit, and `log` every request's method and parameters.
    """

    def __init__(self, posts, users=(), comments=(), *, site=None, key=None, quota=None, per_second=30):
        self.site, self.key, self.quota, self.per_second = site, key, quota, per_second
        self.faults, self.log, self.violations = {}, [], []
        self._recent, self._backoffs, self._lock = deque(), {}, threading.Lock()
        self.load(posts, users, comments)

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.api = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/2.3"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._http.shutdown()
        self._http.server_close()

    def load(self, posts, users=(), comments=()):
        """Serve these rows from now on."""
        self._users = {int(row["Id"]): _user(row) for row in users}
        self._answers, self._comments, self._questions = defaultdict(list), defaultdict(list), {}
        for row in comments:
            item = {"post_id": int(row["PostId"]), "owner": self._owner(row, "UserId")}
            self._comments[item["post_id"]].append(item | {"creation_date": seconds(row["CreationDate"])})
        for row in posts:
            if row["PostTypeId"] == "2" and "ParentId" in row:
                ids = {"answer_id": int(row["Id"]), "question_id": int(row["ParentId"])}
                self._answers[ids["question_id"]].append(ids | self._post(row))
        for row in posts:
            if row["PostTypeId"] == "1":
                self._questions[int(row["Id"])] = self._question(row)
        self._by_activity = sorted(self._questions.values(), key=lambda item: item["last_activity_date"])

    def reply(self, target):
        """The status and body for a request; None drops the connection."""
        with self._lock:
            address = urlsplit(target)
            path, options = unquote(address.path).removeprefix("/2.3/"), dict(parse_qsl(address.query))
            method = re.sub(r"/[-\d;]+", "/{ids}", path)
            self.log.append((method, options))
            fault = self.faults.get(len(self.log))
            if callable(fault):
                fault = fault()
            if fault in ("drop", "html"):
                return None if fault == "drop" else (200, b"<html>We are offline for maintenance</html>")
            try:
                self._admit(method, options, fault)
                body = self._page(self._items(method, path, options), options)
            except Refusal as refusal:
                return 400, json.dumps(
                    dict(zip(("error_id", "error_name", "error_message"), refusal.args, strict=True))
                ).encode()
            if fault == "backoff":
                body["backoff"], self._backoffs[method] = 1, time.monotonic() + 1
            return 200, json.dumps(body).encode()

    def _admit(self, method, options, fault):
        now = time.monotonic()
        self._recent.append(now)
        while self._recent[0] < now - 1:
            self._recent.popleft()
        if "key" in options and options["key"] != self.key:
            raise Refusal(400, "bad_parameter", f"`key` {options['key']} doesn't match a known application")
        if "site" not in options or self.site not in (None, options["site"]):
            raise Refusal(400, "bad_parameter", f"No site found for name `{options.get('site')}`")
        if self.per_second and len(self._recent) > self.per_second:
            self._breach(502, "throttle_violation", "too many requests from this IP")
        if now < self._backoffs.get(method, 0):
            self._breach(502, "throttle_violation", "Violation of backoff parameter")
        if int(options.get("pagesize", 30)) > 100:
            self._breach(400, "bad_parameter", "pagesize")
        if int(options.get("page", 1)) > 25 and "key" not in options:
            self._breach(403, "access_denied", "page above 25 requires access token or app key")
        if fault == "throttle":
            raise Refusal(502, "throttle_violation", "too many requests from this IP")
        if self.quota is None:
            self.quota = 10_000 if "key" in options else 300
        if self.quota == 0:
            raise Refusal(502, "throttle_violation", "too many requests, more requests available in 80000 seconds")
        self.quota -= 1

    def _breach(self, *error):
        self.violations.append(error[-1])
        raise Refusal(*error)

    def _items(self, method, path, options):
        ids = [int(id) for id in path.split("/")[1].split(";")] if "{ids}" in method else []
        if len(ids) > 100:
            self._breach(400, "bad_parameter", "ids")
        match method:
            case "questions" if options.get("sort", "activity") == "activity":
                low = int(options.get("min", 0))
                return self._by_activity[bisect_left(self._by_activity, low, key=lambda q: q["last_activity_date"]) :]
            case "questions/{ids}":
                return [self._questions[id] for id in ids if id in self._questions]
            case "questions/{ids}/answers":
                return [item for id in ids if id in self._questions for item in self._answers[id]]
            case "questions/{ids}/comments":
                return [item for id in ids if id in self._questions for item in self._comments[id]]
            case "users/{ids}":
                return [self._users[id] for id in ids if id in self._users]
        raise Refusal(404, "no_method", "no method found with this name")

    def _page(self, items, options):
        field = SORT_FIELDS[options.get("sort", "activity")]
        low, high = int(options.get("min", 0)), int(options.get("max", 2**62))
        items = [item for item in items if low <= item[field] <= high]
        items.sort(key=lambda item: item[field], reverse=options.get("order") != "asc")
        size = int(options.get("pagesize", 30))
        end = size * int(options.get("page", 1))
        hidden = set() if options.get("filter") == "withbody" else {"body"}
        page = [{name: item[name] for name in item.keys() - hidden} for item in items[end - size : end]]
        return {"items": page, "has_more": end < len(items), "quota_remaining": self.quota}

    def _owner(self, row, field):
        if field not in row:
            return {"user_type": "does_not_exist"}
        user = self._users.get(int(row[field]))
        return {"user_id": int(row[field])} | ({"display_name": user["display_name"]} if user else {})

    def _post(self, row):
        return {
            "owner": self._owner(row, "OwnerUserId"),
            "score": int(row.get("Score", 0)),
            "creation_date": seconds(row["CreationDate"]),
            "last_activity_date": seconds(max(row["CreationDate"], row.get("LastEditDate", ""))),
            "body": row.get("Body", ""),
        }

    def _question(self, row):
        answers = self._answers[int(row["Id"])]
        item = self._post(row) | {
            "question_id": int(row["Id"]),
            "title": html.escape(row.get("Title", "")),
            "tags": re.findall(r"[^<>|]+", row.get("Tags", "")),
            "answer_count": len(answers),
        }
        item["last_activity_date"] = max(post["last_activity_date"] for post in [item, *answers])
        if "AcceptedAnswerId" in row:
            item["accepted_answer_id"] = int(row["AcceptedAnswerId"])
        if "ClosedDate" in row:
            item["closed_date"] = seconds(row["ClosedDate"])
        for answer in answers:
            answer["is_accepted"] = answer["answer_id"] == item.get("accepted_answer_id")
        return item


def _user(row):
    item = {"user_id": int(row["Id"]), "display_name": html.escape(row.get("DisplayName", ""))}
    item |= {
        "reputation": int(row.get("Reputation", 1)),
        "creation_date": seconds(row.get("CreationDate", "2010-01-01")),
    }
    return item | ({"last_access_date": seconds(row["LastAccessDate"])} if "LastAccessDate" in row else {})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        reply = self.server.api.reply(self.path)
        if reply is None:
            self.close_connection = True
            return
        body = gzip.compress(reply[1], 1)
        self.send_response(reply[0])
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    with ApiServer(*read_tables(Path(sys.argv[1])), quota=10_000) as server:
        print(f"CGEF_API_URL={server.url}", flush=True)
        threading.Event().wait()
