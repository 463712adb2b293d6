"""Default training on users' kinds of corpus: `uv run python -m benchmarks.training accuracy|speed|traits`."""

import argparse
import json
import lzma
import os
import resource
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.ngram_baseline import make_vectoriser
from models.corpora import folder, load
from whowrote.analysis.profile.evaluation import evaluate
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.learning.data.corpus import MOST_LABELS, define_task
from whowrote.learning.data.sample import prepare
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train, with_defaults
from whowrote.learning.validation.cross_validation import fit_scorer

AUTHOR = Recipe(target="author")
LATEST_SHARE = 0.2
ADDRESS_SPACE, KIB = 3_500_000_000, 1024


def earlier_and_later(documents, date):
    by_author = defaultdict(list)
    for document in sorted(documents, key=date):
        by_author[document.author].append(document)
    cuts = [(own, round(len(own) * (1 - LATEST_SHARE))) for own in by_author.values()]
    return [d for own, cut in cuts for d in own[:cut]], [d for own, cut in cuts for d in own[cut:]]


def accuracy():
    papers = load("federalist")
    model = train(AUTHOR, [paper for paper in papers if paper.author not in ("disputed", "joint")])
    answers = [predict(Case(paper.text), model, 0).label for paper in papers if paper.author == "disputed"]
    print(f"Disputed Federalist papers given to Madison: {answers.count('Madison')} of {len(answers)}")
    emails = [email for email in load("emails") if email.keys["in_paper_shape"] == "true"]
    print("emails, folds by thread:", describe(train(AUTHOR, emails).card.validation.scores[0]), flush=True)
    dates = {
        "reuters-c50": lambda d: int(d.id.rpartition("/")[2].removesuffix("newsML")),
        "blogs-authors": lambda d: d.keys["date"],
    }
    for corpus, date in dates.items():
        earlier, later = earlier_and_later(load(corpus), date)
        model = train(AUTHOR, earlier)
        print(f"{corpus}, folds:", describe(model.card.validation.scores[0]))
        print(f"{corpus}, each author's latest fifth:", describe(evaluate(model, later).scores), flush=True)


def describe(s):
    return f"{s.accuracy} {s.accuracy_interval}, baseline {s.majority_baseline}, ECE {s.calibration_error}"


def one_fit(documents):
    recipe = Recipe(target="gender")
    task = define_task(recipe, documents)
    recipe = with_defaults(recipe, documents)
    fit_scorer(recipe, prepare(recipe, documents, with_crops=False), task, np.ones(len(task.rows), bool))


def ngram_fit(documents):
    LinearSVC().fit(make_vectoriser().fit_transform([d.text for d in documents]), [d.keys["gender"] for d in documents])


def measured(work, one_in):
    documents = load("blogs")[::one_in]
    started = time.process_time()
    work(documents)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * KIB / 1e9


def traits():
    """One default fit of gender, beside N-GrAM's."""
    for one_in, work in product((10, 1), (one_fit, ngram_fit)):
        # A process for each, so that the peak of memory is its own.
        with ProcessPoolExecutor(1) as pool:
            seconds, gigabytes = pool.submit(measured, work, one_in).result()
        print(f"{work.__name__}, 1/{one_in} of blogs: {seconds:.1f} CPU s, {gigabytes:.2f} GB", flush=True)


def short_texts(authors):
    """Three texts of 100 words by each of the first bloggers who wrote as much."""
    with lzma.open(folder() / "blogs.jsonl.xz", "rt", encoding="utf-8") as lines:
        blogs = ((row["author"], row["text"].split()) for row in map(json.loads, lines))
        for author, words in islice((blog for blog in blogs if len(blog[1]) >= 300), authors):
            for first in (0, 100, 200):
                yield json.dumps({"author": author, "text": " ".join(words[first : first + 100])}) + "\n"


class Run(NamedTuple):
    seconds: float
    gigabytes: float
    failure: str | None


def run_training(title, python, corpus):
    """The whole command in a process of its own, on one thread and under the cap on address space."""
    with TemporaryDirectory() as home, TemporaryFile("w+") as out, TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            [python, "-m", "whowrote", "train", corpus, "--target", "author", "--name", "timed", "--json"],
            env=os.environ | {"WHOWROTE_HOME": home, "OMP_NUM_THREADS": "1"},
            stdout=out,
            stderr=errors,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE)),
        )
        _, status, usage = os.wait4(process.pid, 0)
        out.seek(0)
        errors.seek(0)
        failure = (errors.read().strip().splitlines() or ["killed"])[-1] if status else None
        scores = {} if failure else json.load(out)["validation"]["scores"][0]
    run = Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * KIB / 1e9, failure)
    outcome = failure or f"accuracy {scores['accuracy']}, ECE {scores['calibration_error']}"
    print(f"{title}: {run.seconds:.1f} CPU s, {run.gigabytes:.2f} GB, {outcome}", flush=True)
    return run


def speed(old):
    """Fails unless the aims hold. `old` is a checkout of commit 16aa3dd, with its `.venv`."""
    pythons = ({"old": old / ".venv/bin/python"} if old else {}) | {"now": sys.executable}
    with TemporaryDirectory() as scratch:
        many, too_many = Path(scratch, "many.jsonl"), Path(scratch, "too-many.jsonl")
        many.write_text("".join(short_texts(MOST_LABELS)))
        too_many.write_text("".join(short_texts(MOST_LABELS + 1)))
        blogs, crowd = (
            {name: run_training(f"{title}, {name}", python, corpus) for name, python in pythons.items()}
            for title, corpus in (("blogs-authors", folder() / "blogs-authors.jsonl.xz"), ("2,000 authors", many))
        )
        refused = run_training("2,001 authors, now", sys.executable, too_many)
    aims = {
        "both trainings succeed": not (blogs["now"].failure or crowd["now"].failure),
        "2,000 authors take at most 10 minutes and 3 GB": crowd["now"].seconds <= 600 and crowd["now"].gigabytes <= 3,
        "one more is refused": "at most" in (refused.failure or ""),
    }
    if old:
        ratio = blogs["old"].seconds / blogs["now"].seconds
        print(f"blogs-authors is {ratio:.2f} times as fast as the old commit")
        aims["blogs-authors is 3 times as fast"] = ratio >= 3
    if missed := [aim for aim, holds in aims.items() if not holds]:
        raise SystemExit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["accuracy", "speed", "traits"])
    parser.add_argument("--old", type=Path, help="for speed: a checkout of commit 16aa3dd, after `uv sync`")
    given = parser.parse_args()
    {"accuracy": accuracy, "speed": partial(speed, given.old), "traits": traits}[given.benchmark]()
