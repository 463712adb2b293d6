"""Attribution on cases that its calibration never saw: `uv run python -m benchmarks.attribution`."""

import time
from collections import Counter

import numpy as np
from sklearn.metrics import f1_score

from benchmarks import attribution_cases as cases
from benchmarks.papers.common import table
from models.corpora import load
from whowrote.analysis.attribution.attributor import Attributor, Known
from whowrote.learning.validation.metrics import calibration_error
from whowrote.settings import Settings
from whowrote.wiring import open_registry

REGISTRY = open_registry(Settings())
NONE, FIRM = "<UNK>", 0.8


def answers(case, open_set=True):
    attributor = Attributor(case.candidates, REGISTRY, open_set)
    return [(writer, attributor.attribute(text, 0)) for writer, text in case.questions]


def is_firm(found):
    return max(found.probabilities.values(), default=0) * (1 - (found.none_probability or 0)) >= FIRM


def tally(title, found):
    labels, firm = Counter(each.label for each in found), Counter(each.label for each in found if is_firm(each))
    print(f"{title}: {dict(labels)}, firmly {dict(firm)}", flush=True)


def pan(corpus, open_set):
    scores = []
    for case in cases.pan(corpus):
        truth, named = zip(*((w or NONE, found.label or NONE) for w, found in answers(case, open_set)), strict=True)
        scores.append(f1_score(truth, named, average="macro", labels=sorted(set(truth) - {NONE})))
    print(f"{corpus}: macro-F1 {np.mean(scores):.3f}, by problem {np.round(scores, 2)}", flush=True)


def traps():
    tally("Hamilton's later papers", [found for _, found in answers(cases.hamiltons_later_papers(), open_set=False)])
    for authors in (("Hamilton", "Jay", "Madison"), ("Hamilton", "Jay")):
        tally(f"Disputed papers, {authors}", [found for _, found in answers(cases.disputed_papers(*authors))])
    by_novelists = answers(cases.novelists())
    tally("Other novelists", [found for writer, found in by_novelists if not writer])
    in_edition = answers(cases.in_eliots_edition(cases.novelists()))
    tally("The same in Eliot's edition", [found for writer, found in in_edition if not writer])
    print("The three novelists' own:", Counter(found.label == writer for writer, found in by_novelists if writer))
    tally("Other learners' complaints", [found for case in cases.complaints() for _, found in answers(case)])


def disguises():
    pairs = [pair for case in cases.everyday("disguised") for pair in answers(case)]
    tally("Disguised, and given to their writer", [found for writer, found in pairs if found.label == writer])
    tally("Disguised, and not", [found for writer, found in pairs if found.label != writer])


def lineup(name, own_cases):
    pairs = [pair for case in own_cases for pair in answers(case)]
    read = [(writer is None, found.none_probability) for writer, found in pairs if found.probabilities]
    is_stranger, none = map(np.array, zip(*read, strict=True))
    firm = [found.label != writer for writer, found in pairs if is_firm(found)]
    return [
        name,
        len(pairs),
        np.mean([found.label == writer for writer, found in pairs if writer]),
        np.mean([found.label is not None for writer, found in pairs if not writer]),
        calibration_error(none, is_stranger),
        f"{sum(firm)} of {len(firm)}",
        np.mean([any("differ in genre" in each for each in found.warnings) for _, found in pairs]),
    ]


def seconds_for_ten():
    writers = list(cases.grouped(load("blogs-authors")).values())[:10]
    candidates = {own[0].author: [Known(" ".join(" ".join(d.text for d in own).split(" ")[:5000]))] for own in writers}
    started = time.process_time()
    Attributor(candidates, REGISTRY).attribute(writers[0][-1].text)
    print(f"Ten candidates of 5,000 words: {time.process_time() - started:.2f} CPU s")


if __name__ == "__main__":
    seconds_for_ten()
    traps()
    disguises()
    pan("pan18-attribution", open_set=False)
    pan("pan19-attribution", open_set=True)
    headings = ["Writers", "Texts", "Own named", "Strangers named", "ECE", "Firm and wrong", "Warned of genre"]
    rows = [lineup(corpus, cases.lineups(corpus)) for corpus in cases.LINEUPS]
    print(table(headings, [*rows, lineup("everyday, model-written", cases.everyday("own", "strangers"))]))
