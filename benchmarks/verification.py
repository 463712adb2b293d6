"""Verification on writers whom the verifier never met: `uv run python -m benchmarks.verification [PART]...`."""

import json
import random
import subprocess
import time
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import numpy as np

from benchmarks.papers.common import table
from models.corpora import fifth, load
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER, verify
from whowrote.analysis.verification.fitting.training import train_verifier
from whowrote.analysis.verification.fitting.validation import score_trials
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.question import bundled_verifier, with_reference
from whowrote.learning.recipe import Recipe
from whowrote.text.text import Text

PARTS = ("genres", "elsewhere", "reference", "topic", "threads", "greetings", "emails", "speed")
GENRES = (
    "blogs-authors",
    "enron-en",
    "rhelp-en",
    "startups-en",
    "gitter-en",
    "amazon-en",
    "news-en",
    "muchocine-es",
    "rhelp-es",
)
UNTRAINED, TRIALS = ("reuters-c50", "emails", "essays-personality"), 400
SUBJECT = (
    "Last spring Marguerite and Tobias took the kayaks from Oban to Tiree and photographed the puffins.",
    "Tobias said that the puffins on Tiree were best seen from kayaks, as Marguerite found near Oban.",
)
# The last two have formulas that the product's lists lack.
LETTERS = (
    "Hi Tom,\n\n{}\n\nThanks,\nDale",
    "Dear Ms. Reyes,\n\n{}\n\nKind regards,\n\nPat Lindqvist\nHead of Accounts",
    "Hello all - {} Cheers, Jo",
    "Morning team,\n{}\nWarmly,\nSam",
    "Chris -\n\n{}\n\n-Lee",
)
HEADINGS = ["Trials", "Same + different", "Answered", "AUC", "Cllr", "Cllr-min", "Strangers at 10 or more"]
PEER = """
import json, sys, time
from lambdag import LambdaGMethod
known, questioned, reference = json.load(sys.stdin)
method = LambdaGMethod("tokens", 10, "kneser_ney", False, True, 30, random_seed=0)
started = time.process_time()
method.lambdag([(known, "a", questioned, "b")], {"others": [reference]})
print(time.process_time() - started)
"""


class Trial(NamedTuple):
    known: list[str]
    questioned: str
    is_same: bool


def grouped(documents, key=lambda d: d.author):
    groups = defaultdict(list)
    for document in documents:
        groups[key(document)].append(document)
    return list(groups.values())


def draw(documents, known_texts, each, cut=lambda text, rng: text):
    """`each` times an author: known texts, a text of their own from another thread or work, and a stranger's."""
    rng, authors, trials = random.Random(0), [own for own in grouped(documents) if len(own) > 1], []
    for own in authors * each:
        asked, stranger = rng.choice(own), rng.choice(rng.choice([other for other in authors if other is not own]))
        threads = {d.keys.get("thread", d.id) for d in (asked, stranger)}
        rest = [d for d in own if d.keys.get("thread", d.id) not in threads]
        known = [cut(d.text, rng) for d in rng.sample(rest, min(known_texts, len(rest)))]
        if known:
            trials += [Trial(known, cut(asked.text, rng), True), Trial(known, cut(stranger.text, rng), False)]
    return trials


def stretch(words):
    def cut(text, rng):
        start = rng.randrange(max(len(text) - 8 * words, 1))
        return " ".join(text[start : start + 8 * words].split(" ")[1 : words + 1])

    return cut


def pan14(genre):
    for problem in grouped([d for d in load("pan14-verification") if d.genre == genre], lambda d: d.keys["problem"]):
        (asked,) = [d for d in problem if d.keys["role"] == "unknown"]
        yield Trial([d.text for d in problem if d is not asked], asked.text, asked.keys["answer"] == "Y")


def ask(verifier, trials):
    return [(verify(verifier, t.known, t.questioned, 0), t.is_same) for t in trials]


def some(trials):
    """Pairs of a writer's own trial and a stranger's, up to `TRIALS` in all."""
    pairs = list(zip(trials[::2], trials[1::2], strict=True))
    return [trial for pair in random.Random(0).sample(pairs, min(len(pairs), TRIALS // 2)) for trial in pair]


def in_halves(documents):
    """A writer's only text as two."""
    cuts = [d.text.rfind(" ", 0, len(d.text) // 2) for d in documents]
    halves = [
        (d, n, text) for d, at in zip(documents, cuts, strict=True) for n, text in enumerate((d.text[:at], d.text[at:]))
    ]
    return [replace(d, id=f"{d.id}-{n}", text=text) for d, n, text in halves]


def untrained(corpus, is_tuning):
    """Every second writer of a corpus that no model learns from was looked at in tuning."""
    documents = [d for own in grouped(load(corpus))[not is_tuning :: 2] for d in own]
    return in_halves(documents) if corpus == "essays-personality" else documents


def row(name, answers):
    """An abstention counts as a ratio of 1."""
    ratios, is_same = np.array([found.log10_lr or 0 for found, _ in answers]), np.array([same for _, same in answers])
    scores, answered = score_trials(ratios, is_same), np.mean([found.status == "ok" for found, _ in answers])
    counts = f"{scores.same_author_trials} + {scores.different_author_trials}"
    return [name, counts, answered, scores.auc, scores.cllr, scores.cllr_min, np.mean(ratios[~is_same] >= 1)]


def genres(registry, is_tuning):
    rows = []
    for corpus in GENRES:
        documents = [d for d in load(corpus) if fifth(d.author) == is_tuning]
        verifier = bundled_verifier(registry, documents[0].keys["language"])
        rows.append(row(corpus, ask(verifier, some(draw(documents, 8, 12)))))
    print(table(HEADINGS, rows))


def elsewhere(verifier, is_tuning):
    cases = {f"{corpus}, 8 known": some(draw(untrained(corpus, is_tuning), 8, 12)) for corpus in UNTRAINED}
    cases["emails, 1 known"] = some(draw(untrained("emails", is_tuning), 1, 12))
    cases["open-worry-en"] = some(draw(in_halves(load("open-worry-en")[not is_tuning :: 2]), 1, 1))
    cases["native-language"] = some(draw(in_halves(load("native-language")[not is_tuning :: 2]), 1, 1))
    cases["novels, 8 known of 500 words"] = draw(load("novels-dickens"), 8, 3, stretch(500))
    if not is_tuning:
        cases |= {f"pan14 {genre}s": list(pan14(genre)) for genre in ("essay", "novel", "article")}
    print(table(HEADINGS, [row(name, ask(verifier, trials)) for name, trials in cases.items()]))
    essays = load("essays-personality")[not is_tuning :: 2][:TRIALS]
    found = ask(verifier, [Trial([a.text], b.text, False) for a, b in pairwise(essays)])
    print(f"Whole essays by two students, given 10 or more: {np.mean([(f.log10_lr or 0) >= 1 for f, _ in found]):.3f}")


def referenced(registry, is_tuning):
    """The writers of the other half are the reference."""
    rows, bundled = [], registry.get_verifier(DEFAULT_VERIFIER)
    for corpus in UNTRAINED:
        others = grouped(untrained(corpus, not is_tuning))[:50]
        reference = {own[0].author: [(d.text, None) for d in own] for own in others}
        started = time.process_time()
        verifier = with_reference(bundled, [], reference)
        name = f"{corpus}, {len(others)} writers in {time.process_time() - started:.1f} CPU s"
        rows.append(row(name, ask(verifier, some(draw(untrained(corpus, is_tuning), 8, 12)))))
    print(table(HEADINGS, rows))


def topic(verifier, is_tuning):
    """A sentence about the same people and subject is added to one known text, and another to the stranger's."""
    rises = []
    for corpus in ("blogs-authors", "enron-en", "amazon-en"):
        trials = some(draw([d for d in load(corpus) if fifth(d.author) == is_tuning], 8, 4))[1:100:2]
        known = [t._replace(known=[f"{t.known[0]} {SUBJECT[0]}", *t.known[1:]]) for t in trials]
        both = [t._replace(questioned=f"{t.questioned} {SUBJECT[1]}") for t in known]
        pairs = zip(ask(verifier, known), ask(verifier, both), strict=True)
        rises.append([corpus, np.mean([(b.log10_lr or 0) - (a.log10_lr or 0) for (a, _), (b, _) in pairs])])
    print(table(["Strangers", "Rise in log10 ratio"], rises))


def greetings(verifier, is_tuning):
    """Every text of a trial gets the same greeting and sign-off, whoever wrote it."""
    rows = []
    for corpus in ("enron-en", "rhelp-en", "startups-en"):
        trials = some(draw([d for d in load(corpus) if fifth(d.author) == is_tuning], 8, 12))
        forms = (LETTERS[n // 2 % len(LETTERS)].format for n in range(len(trials)))
        letters = [Trial([*map(f, t.known)], f(t.questioned), t.is_same) for f, t in zip(forms, trials, strict=True)]
        rows.append(row(corpus, ask(verifier, letters)))
    print(table(HEADINGS, rows))


def same_thread(registry, is_tuning):
    """The stranger wrote in the thread, or about the product, of a known text. Strangers are of any fifth."""
    rows, rng = [], random.Random(0)
    for corpus in ("enron-en", "rhelp-en", "startups-en", "gitter-en", "amazon-en", "muchocine-es"):
        documents = [d for d in load(corpus) if fifth(d.author) or not is_tuning]
        by_author = {own[0].author: own for own in grouped(documents)}
        pairs = [
            (known, rng.choice(others))
            for thread in grouped(documents, lambda d: d.keys.get("thread", d.id))
            for known in thread
            if fifth(known.author) == is_tuning and (others := [d for d in thread if d.author != known.author])
        ]
        pairs = rng.sample(pairs, min(len(pairs), TRIALS // 2))
        verifier, shares = bundled_verifier(registry, documents[0].keys["language"]), []
        for more in (0, 7):
            trials = [
                Trial([known.text, *[d.text for d in by_author[known.author] if d is not known][:more]], q.text, False)
                for known, q in pairs
            ]
            shares.append(np.mean([(found.log10_lr or 0) >= 1 for found, _ in ask(verifier, trials)]))
        rows.append([corpus, len(pairs), *shares])
    print(table(["Strangers on a known text's subject", "Trials", "At 10, with 1 known", "With 8 known"], rows))


def train_on_senders(senders):
    documents = [document for own in senders for document in own]
    return train_verifier(Recipe(task="verification", target="author", group_by="thread"), documents, "emails")


def emails():
    senders, rows = grouped(load("emails")), []
    random.Random(0).shuffle(senders)
    trials = draw([document for own in senders[18:] for document in own], 8, 10)
    for first, last in ((0, 5), (5, 10), (6, 12), (12, 18), (0, 18)):
        verifier = train_on_senders(senders[first:last])
        answers, validation = ask(verifier, trials), verifier.card.validation
        rows.append([*row(f"senders {first + 1}-{last}", answers), validation.log10_lr_bound])
    print(table([*HEADINGS, "Bound"], rows))


def speed(bundled, peer_python):
    """The package is handed masked sentences, so only our times include reading, tagging and explaining."""
    new, trained = (untrained("blogs-authors", half) for half in (False, True))
    with_lambdag = train_verifier(Recipe(task="verification", target="author"), trained, "blogs")
    words = max((" ".join(d.text for d in own).split() for own in grouped(new)), key=len)
    known, questioned = " ".join(words[:5000]), " ".join(words[-500:])
    seconds = {"bundled": _seconds(bundled, known, questioned), "LambdaG": _seconds(with_lambdag, known, questioned)}
    if peer_python:
        grammar = with_lambdag.scorer.background.grammar
        masked = [grammar.mask.apply(with_lambdag.extractor.spec.read(Text(text))) for text in (known, questioned)]
        texts = ["".join(f"s{s} " if s else "\n" for s in each.tolist()) for each in (*masked, grammar.reference)]
        run = subprocess.run(
            [peer_python, "-c", PEER], input=json.dumps(texts), capture_output=True, text=True, check=True
        )
        seconds["lambdag package"] = float(run.stdout)
    slowest = max(seconds.values())
    print(table(["Verifier", "CPU s", "Times faster"], [[name, s, round(slowest / s)] for name, s in seconds.items()]))


def _seconds(verifier: Verifier, known, questioned):
    times = []
    for _ in range(9):
        started = time.process_time()
        found = verify(verifier, [known], questioned)
        times.append(time.process_time() - started)
    if found.status != "ok":
        raise SystemExit(f"An abstention is no comparison: {found.detail}")
    return median(times)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--models", type=click.Path(path_type=Path), default=Path(__file__).parents[1] / "models" / "registry")
@click.option("--tuning", is_flag=True, help="Use the writers that may be tuned on, in place of the test's.")
@click.option("--peer-python", help="A Python that has the lambdag package, for `speed`.")
def main(parts, models, tuning, peer_python):
    registry = Registry(own=models / "none", bundled=models)
    bundled = registry.get_verifier(DEFAULT_VERIFIER)
    runs = {
        "genres": lambda: genres(registry, tuning),
        "elsewhere": lambda: elsewhere(bundled, tuning),
        "reference": lambda: referenced(registry, tuning),
        "greetings": lambda: greetings(bundled, tuning),
        "topic": lambda: topic(bundled, tuning),
        "threads": lambda: same_thread(registry, tuning),
        "emails": emails,
        "speed": lambda: speed(bundled, peer_python),
    }
    for part in parts or PARTS:
        runs[part]()
        print(flush=True)


if __name__ == "__main__":
    main()
