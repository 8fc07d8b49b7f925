"""Ingest the early part of a site, sync the rest from a loopback API, and compare with ingesting the whole.

    python -m tests.benchmarks.sync_catch_up FOLDER [--share 0.5] [--all]

FOLDER is an unpacked dump. The baseline is the same sync saving after every page. No model is involved, and neither
the server's time nor the pauses between requests are counted, so the seconds are cgef's own CPU.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from cgef_model.ingest import ingest
from cgef_model.sync import saver, sync
from tests.api_server import ApiServer
from tests.dump_rows import HOST, facts_of, first_part, read_tables, write_tables


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--share", type=float, default=0.5, help="the share of the posts that is ingested")
    parser.add_argument("--all", action="store_true", help="check every older question")
    options = parser.parse_args()
    tables = read_tables(options.folder)
    with tempfile.TemporaryDirectory() as scratch, ApiServer(*tables, key="key") as server:
        os.environ.update(CGEF_HOME=scratch, CGEF_API_URL=server.url, CGEF_API_KEY="key")
        whole = facts_of(ingest(options.folder, name="whole", host=HOST, train=False).site)
        early = write_tables(first_part(tables, options.share), Path(scratch) / "early")
        for name, pace in ("sync", saver.FETCHING_PER_SAVING), ("saving-every-page", 0):
            site = ingest(early, name=name, host=HOST, train=False).site
            server.quota, began = 10_000, time.thread_time()
            with patch.object(saver, "FETCHING_PER_SAVING", pace):
                summary = sync(site, everything=options.all)
            cpu, synced = time.thread_time() - began, facts_of(site)
            differing = [part for part in whole if whole[part] != synced[part]]
            print(f"{name}: {cpu:.1f} CPU s; parts unlike the whole dump: {', '.join(differing) or 'none'}")
            print("".join(f"    {sentence}\n" for sentence in summary.sentences), end="")
        print(f"Limits broken: {len(server.violations)}")


if __name__ == "__main__":
    main()
