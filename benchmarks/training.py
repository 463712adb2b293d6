"""Default training on users' kinds of corpus: `uv run python -m benchmarks.training [accuracy|speed]`."""

import resource
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.ngram_baseline import make_vectoriser
from models.corpora import load
from whowrote.analysis.profile.evaluation import evaluate
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.learning.data.corpus import define_task
from whowrote.learning.data.sample import prepare
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train, with_defaults
from whowrote.learning.validation.cross_validation import fit_scorer

AUTHOR = Recipe(target="author")
LATEST_SHARE = 0.2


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


def whole_training(documents):
    train(AUTHOR, documents)


def measured(work, corpus, one_in):
    documents = load(corpus)[::one_in]
    started = time.process_time()
    work(documents)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def speed():
    runs = [(work, "blogs", one_in) for one_in in (10, 1) for work in (one_fit, ngram_fit)]
    for work, corpus, one_in in [*runs, (whole_training, "reuters-c50", 10), (whole_training, "reuters-c50", 1)]:
        # A process for each, so that the peak of memory is its own.
        with ProcessPoolExecutor(1) as pool:
            seconds, gigabytes = pool.submit(measured, work, corpus, one_in).result()
        print(f"{work.__name__}, 1/{one_in} of {corpus}: {seconds:.1f} CPU s, {gigabytes:.2f} GB", flush=True)


if __name__ == "__main__":
    for benchmark in (accuracy, speed):
        if sys.argv[1:] in ([], [benchmark.__name__]):
            benchmark()
