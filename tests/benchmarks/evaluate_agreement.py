"""Check `cgef evaluate` against a replay that drives cgef from outside, and time both.

    python tests/benchmarks/evaluate_agreement.py JUDGE.py DUMP...

`JUDGE.py DUMP --json` must use the default cut and print {"fresh"|"stale": {ranker: {"mrr", "hit@5"}}}.
Exits with 1 if one of its figures lies outside the interval that `cgef evaluate` gives.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time


def timed_json(*command):
    with tempfile.TemporaryDirectory() as home:
        start = time.perf_counter()
        output = subprocess.run(command, env=os.environ | {"CGEF_HOME": home}, stdout=subprocess.PIPE, check=True)
        return json.loads(output.stdout), time.perf_counter() - start


def agrees(judge, dump, model):
    own, own_seconds = timed_json("cgef", "evaluate", dump, "--model", model, "--json")
    outside, outside_seconds = timed_json(sys.executable, judge, dump, "--model", model, "--json")
    print(f"{own['site']}, cut {own['cut']}: cgef evaluate {own_seconds:.0f} s, the judge {outside_seconds:.0f} s")
    verdicts = []
    for regime, rankers in outside.items():
        for ranker, figures in rankers.items():
            for metric, theirs in figures.items():
                ours = own[regime]["answered"]["rankers"][ranker][metric.replace("@", "_at_")]
                verdicts.append(ours["low"] <= theirs <= ours["high"])
                print(
                    f"  {regime:5} {ranker:15} {metric:5} judge {theirs:.3f}  evaluate {ours['mean']:.3f} "
                    f"({ours['low']:.3f} to {ours['high']:.3f}){'' if verdicts[-1] else '  OUTSIDE'}"
                )
    return bool(verdicts) and all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("judge")
    parser.add_argument("dumps", nargs="+")
    parser.add_argument("--model", default="full")
    args = parser.parse_args()
    results = [agrees(args.judge, dump, args.model) for dump in args.dumps]
    sys.exit(not all(results))
