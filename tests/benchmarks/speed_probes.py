"""The pieces of the speed benchmark that run in Python. Each gets a process of its own, and prints one JSON value."""

import json
import sys
import time
from statistics import median

SAMPLED_TITLES = 2000
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def decompress(archive):
    import py7zr
    from py7zr.io import NullIOFactory

    with py7zr.SevenZipFile(archive) as opened:
        opened.extractall(factory=NullIOFactory())


def plain_encode(titles):
    """Seconds to encode them with transformers: fp32, batches of 32, in the order given."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    began = time.perf_counter()
    with torch.inference_mode():
        for start in range(0, len(titles), 32):
            batch = tokenizer(titles[start : start + 32], padding=True, truncation=True, return_tensors="pt")
            (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
    return time.perf_counter() - began


def plain_start():
    import torch_geometric  # noqa: F401

    plain_encode(["Why does my stout taste sour?"])


def open_finder():
    from cgef_model import Finder, find_site

    return Finder(find_site())


def titles_of(finder, count):
    return [title for (title,) in finder.facts.select("SELECT title FROM questions ORDER BY id DESC LIMIT ?", count)]


def encode():
    """Seconds for all the site's titles, the plain way and ours, scaled from a sample."""
    finder = open_finder()
    titles = titles_of(finder, SAMPLED_TITLES)[::-1]
    began = time.perf_counter()
    finder.model.encoder.encode(titles)
    ours, scale = time.perf_counter() - began, len(finder.history.asked) / len(titles)
    return plain_encode(titles) * scale, ours * scale


def warm():
    finder, times = open_finder(), []
    from cgef_model import Query

    for title in titles_of(finder, 21):
        began, query = time.perf_counter(), Query(f"{title} Any advice?")
        finder.explain(query, finder.suggest(query).experts[0].expert.user_id)
        times.append(time.perf_counter() - began)
    return median(times)


def epochs():
    """Seconds for an epoch of the plain build, of the paper's model, and of the full model's graph."""
    import torch

    from cgef_model.settings import FullSettings
    from cgef_model.store.vectors import TitleVectors
    from cgef_model.training.full.graph_fit import GraphFit
    from tests.benchmarks.training import paper_epoch, plain_epoch

    finder, ends = open_finder(), []
    history = finder.history
    vectors = TitleVectors(finder.site, finder.model.encoder, finder.facts, history)
    graph = GraphFit(history, vectors, FullSettings(epochs=2), torch.device("cpu"))
    graph.learn_before(len(history.asked) - 1, lambda share: ends.append(time.perf_counter()))
    return plain_epoch(history), paper_epoch(history), ends[1] - ends[0]


def questions(file):
    """Write 200 titles to a file, and give the busiest answerer."""
    from pathlib import Path

    import numpy as np

    finder = open_finder()
    Path(file).write_text("".join(f"{title} Any advice?\n" for title in titles_of(finder, 200)), "utf-8")
    return int(finder.history.user_ids[np.bincount(finder.history.user_rows).argmax()])


def go_back():
    """Leave the site as it was before its newest 2% of questions."""
    from cgef_model.evaluation.scratch import load_facts, records_before

    finder = open_finder()
    asked = finder.history.asked
    load_facts(finder.site, list(records_before(finder.facts, int(asked[len(asked) * 98 // 100]))))
    (file,) = finder.site.folder.glob("vectors/*.bin")  # in the order in which the questions were asked
    with file.open("rb+") as cache:
        cache.truncate(file.stat().st_size * 98 // 100)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
