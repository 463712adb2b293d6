"""Whom a model from `whowrote train --target author` names: `uv run python -m benchmarks.open_set [tuning]`."""

import hashlib
import random
import sys

import numpy as np

from benchmarks.attribution_cases import grouped
from benchmarks.papers.common import table
from models.corpora import fifth, load
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train

# By the number of authors, how many models are trained. One model's figures depend much on who its authors are.
MODELS = {2: 10, 3: 6, 5: 4}
KNOWN_TEXTS = {"blogs-authors": 15, "emails": 15, "enron-en": 8, "reuters-c50": 15}
OWN_TEXTS, STRANGERS_TEXTS, LIMIT = 10, 50, 0.2
HEADINGS = ["Writers", "Authors", "Own named", "Own misnamed", "Strangers named", "Worst model", "Models over 20%"]


def is_for_tuning(corpus, author):
    """Half of the writers of a corpus that is only for evaluation, and a fifth of the others'."""
    if corpus in ("emails", "reuters-c50"):
        return hashlib.sha256(author.encode()).digest()[3] % 2 == 1
    return fifth(author) == 1


def writers_of(corpus, tuning):
    """Each writer's first texts, and their later ones from other threads."""
    texts, writers = KNOWN_TEXTS[corpus], []
    for name, own in grouped(sorted(load(corpus), key=lambda d: d.keys.get("date", ""))).items():
        threads = {d.keys.get("thread", d.id) for d in own[:texts]}
        later = [d for d in own[texts:] if d.keys.get("thread", d.id) not in threads]
        if len(later) >= 3 and is_for_tuning(corpus, name) == tuning:
            writers.append((own[:texts], later))
    return writers


def one_model(writers, authors, rng):
    order = rng.sample(writers, len(writers))
    model = train(Recipe(target="author"), [d for first, _ in order[:authors] for d in first])
    own = [d for _, later in order[:authors] for d in rng.sample(later, min(OWN_TEXTS, len(later)))]
    strangers = [rng.choice(rng.choice(order[authors:])[1]) for _ in range(STRANGERS_TEXTS)]
    answers = [(predict(Case(d.text), model, 0).label, d.author) for d in own]
    return (
        np.mean([label == author for label, author in answers]),
        np.mean([label not in (author, None) for label, author in answers]),
        np.mean([predict(Case(d.text), model, 0).label is not None for d in strangers]),
    )


def rows(corpus, tuning, models=MODELS):
    writers, rng = writers_of(corpus, tuning), random.Random(0)
    for authors, count in models.items():
        own, wrong, named = np.array([one_model(writers, authors, rng) for _ in range(count)]).T
        yield [corpus, authors, own.mean(), wrong.mean(), named.mean(), named.max(), f"{sum(named > LIMIT)} of {count}"]


if __name__ == "__main__":
    print(table(HEADINGS, [row for corpus in KNOWN_TEXTS for row in rows(corpus, sys.argv[1:] == ["tuning"])]))
