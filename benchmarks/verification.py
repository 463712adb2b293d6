"""Verification on writers whom the verifier never met: `uv run python -m benchmarks.verification [PART]...`."""

import json
import random
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.papers.common import table
from models.corpora import load
from models.verifier import halves
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER, verify
from whowrote.analysis.verification.fitting.training import train_verifier
from whowrote.analysis.verification.fitting.validation import cllr, score_trials
from whowrote.analysis.verification.model import Verifier
from whowrote.learning.recipe import Recipe
from whowrote.text.text import Text

PARTS = ("blogs", "elsewhere", "emails", "speed")
HEADINGS = ["Trials", "Same + different", "Answered", "AUC", "Cllr", "Cllr-min", "Strangers at 10 or more"]
METHODS = ("similarity", "impostors", "lambdag")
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


def row(name, answers):
    """An abstention counts as a ratio of 1."""
    ratios, is_same = np.array([found.log10_lr or 0 for found, _ in answers]), np.array([same for _, same in answers])
    scores, answered = score_trials(ratios, is_same), np.mean([found.status == "ok" for found, _ in answers])
    counts = f"{scores.same_author_trials} + {scores.different_author_trials}"
    return [name, counts, answered, scores.auc, scores.cllr, scores.cllr_min, int((ratios[~is_same] >= 1).sum())]


def methods_table(answers):
    """Each set of methods is weighted on these very trials, so the rows only compare with each other."""
    answered = [(found, same) for found, same in answers if found.methods]
    names, is_same = np.array([m.method for m in answered[0][0].methods]), np.array([same for _, same in answered])
    values = np.array([[m.value for m in found.methods] for found, _ in answered])
    values, used, rows = values / values.std(axis=0), [name for name in METHODS if name in names], []
    subsets = [(name,) for name in used] + [tuple(n for n in used if n != name) for name in used] + [tuple(used)]
    for subset in dict.fromkeys(subsets):
        own = values[:, np.isin(names, subset)]
        scores = LogisticRegression(class_weight="balanced").fit(own, is_same).decision_function(own) / np.log(10)
        rows.append([" + ".join(subset), float(roc_auc_score(is_same, scores)), cllr(scores, is_same)])
    return table(["Methods", "AUC", "Cllr"], rows)


def blogs(verifier):
    if sum(source.documents for source in verifier.card.data if source.name == "blogs-authors") > len(
        halves(load("blogs-authors"))[0]
    ):
        raise SystemExit("This verifier was calibrated on the test's bloggers. Build one with --hold-out.")
    new = halves(load("blogs-authors"))[1]
    eight = ask(verifier, draw(new, 8, 20))
    rows = [row("8 known posts", eight), *(row(f"{n} known", ask(verifier, draw(new, n, 6))) for n in (1, 24))]
    print(table(HEADINGS, rows), methods_table(eight), sep="\n\n")


def elsewhere(verifier):
    emails, news, novels = load("emails"), load("reuters-c50"), load("novels-dickens")
    cases = {
        "emails, 8 known": draw(emails, 8, 6),
        "emails, 1 known": draw(emails, 1, 6),
        "news, 8 known": draw(news, 8, 3),
        "news, 1 known": draw(news, 1, 3),
        "novels, 8 known of 500 words": draw(novels, 8, 10, stretch(500)),
        "novels, 1 known of 200 words": draw(novels, 1, 10, stretch(200)),
        **{f"pan14 {genre}s": list(pan14(genre)) for genre in ("essay", "novel", "article")},
    }
    print(table(HEADINGS, [row(name, ask(verifier, trials)) for name, trials in cases.items()]))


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
    print(table([*HEADINGS, "Bound"], rows), methods_table(answers), sep="\n\n")


def speed(bundled, peer_python):
    """The package is handed masked sentences, so only our times include reading, tagging and explaining."""
    trained, new = halves(load("blogs-authors"))
    with_lambdag = train_verifier(Recipe(task="verification", target="author"), trained, "blogs")
    words = max((" ".join(d.text for d in own).split() for own in grouped(new)), key=len)
    known, questioned = " ".join(words[:5000]), " ".join(words[-500:])
    seconds = {"bundled": _seconds(bundled, known, questioned), "LambdaG": _seconds(with_lambdag, known, questioned)}
    if peer_python:
        grammar = with_lambdag.background.grammar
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
@click.option("--peer-python", help="A Python that has the lambdag package, for `speed`.")
def main(parts, models, peer_python):
    bundled = Registry(own=models / "none", bundled=models).get_verifier(DEFAULT_VERIFIER)
    runs = {
        "blogs": lambda: blogs(bundled),
        "elsewhere": lambda: elsewhere(bundled),
        "emails": emails,
        "speed": lambda: speed(bundled, peer_python),
    }
    for part in parts or PARTS:
        runs[part]()
        print(flush=True)


if __name__ == "__main__":
    main()
