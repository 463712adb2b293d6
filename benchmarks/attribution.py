"""Attribution on cases that its calibration never saw: `uv run python -m benchmarks.attribution`."""

import random
import time
from collections import defaultdict

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.papers.common import table
from models.attribution_cases import bundled_verifier
from models.corpora import is_held_out, load
from whowrote.analysis.attribution.attributor import Attributor, Known
from whowrote.learning.validation.metrics import calibration_error

NONE = "<UNK>"
# By corpus, the known texts of each candidate.
KNOWN_TEXTS = {"blogs-authors": 30, "reuters-c50": 15, "emails": 15}
CASES, QUESTIONS_EACH, NOTE_WORDS = {10: 8, 2: 40}, 6, 50


def grouped(documents, key):
    groups = defaultdict(list)
    for document in documents:
        groups[key(document)].append(document)
    return groups


def lineup_of(documents, open_set=True):
    by_author = grouped(documents, lambda d: d.author)
    candidates = {author: [Known(d.text, d.keys.get("thread")) for d in own] for author, own in by_author.items()}
    return Attributor(candidates, open_set, verifier=bundled_verifier())


def firmness(found):
    return max(found.probabilities.values(), default=0) * (1 - (found.none_probability or 0))


def pan(corpus, open_set):
    scores = []
    for documents in grouped(load(corpus), lambda d: d.keys["problem"]).values():
        lineup = lineup_of([d for d in documents if d.keys["role"] == "known"], open_set)
        unknown = [d for d in documents if d.keys["role"] != "known"]
        truth, answers = (
            [d.keys["answer"] for d in unknown],
            [lineup.attribute(d.text, 0).label or NONE for d in unknown],
        )
        scores.append(f1_score(truth, answers, average="macro", labels=sorted(set(truth) - {NONE})))
    print(f"{corpus}: macro-F1 {np.mean(scores):.3f}, by problem {np.round(scores, 2)}", flush=True)


def federalist():
    papers = load("federalist")
    for authors in (("Hamilton", "Jay", "Madison"), ("Hamilton", "Madison"), ("Hamilton", "Jay")):
        lineup = lineup_of([paper for paper in papers if paper.author in authors])
        answers = [lineup.attribute(paper.text, 0) for paper in papers if paper.author == "disputed"]
        labels = {label: len(own) for label, own in grouped(answers, lambda found: found.label).items()}
        print(f"Federalist, {authors}: {labels}, firmest {max(map(firmness, answers)):.2f}")


def strangers(corpus, candidates, only_held_out):
    """Half of the questions are by strangers from the same corpus. A candidate's are their latest texts."""
    documents = sorted(load(corpus), key=lambda d: d.keys.get("date", ""))
    writers = grouped([d for d in documents if not only_held_out or is_held_out(d.author)], lambda d: d.author)
    rng, answers = random.Random(0), defaultdict(list)
    for _ in range(CASES[candidates]):
        order = rng.sample(list(writers.values()), len(writers))
        lineup = lineup_of([d for own in order[:candidates] for d in own[: KNOWN_TEXTS[corpus]]])
        own = [
            (d.author, d.text)
            for texts in order[:candidates]
            for d in rng.sample(texts[KNOWN_TEXTS[corpus] :], QUESTIONS_EACH)
        ]
        for author, text in own + [(None, rng.choice(rng.choice(order[candidates:])).text) for _ in own]:
            for length, questioned in (("whole", text), (NOTE_WORDS, " ".join(text.split(" ")[:NOTE_WORDS]))):
                if (found := lineup.attribute(questioned, 0)).probabilities:
                    answers[length].append((author, found))
    for length, pairs in answers.items():
        is_stranger = np.array([author is None for author, _ in pairs])
        is_declined = np.array([found.label is None for _, found in pairs])
        is_wrong = np.array([found.label not in (None, author) for author, found in pairs])
        is_firm = np.array([firmness(found) >= 0.8 for _, found in pairs])
        error = calibration_error(np.array([found.none_probability for _, found in pairs]), is_stranger)
        declined = is_declined[is_stranger].mean(), is_declined[~is_stranger].mean()
        yield [
            f"{corpus}, {len(writers)}{' held out' * only_held_out}",
            candidates,
            length,
            len(pairs),
            *declined,
            error,
            f"{(is_firm & is_wrong).sum()} of {is_firm.sum()}",
        ]


def seconds_for_ten():
    writers = list(grouped(load("blogs-authors"), lambda d: d.author).values())[:10]
    candidates = {own[0].author: [Known(" ".join(" ".join(d.text for d in own).split(" ")[:5000]))] for own in writers}
    started = time.process_time()
    Attributor(candidates, verifier=bundled_verifier()).attribute(writers[0][-1].text)
    print(f"Ten candidates of 5,000 words: {time.process_time() - started:.2f} CPU s")


if __name__ == "__main__":
    seconds_for_ten()
    pan("pan18-attribution", open_set=False)
    pan("pan19-attribution", open_set=True)
    federalist()
    headings = ["Writers", "Candidates", "Words", "Texts", "Strangers declined", "Own declined", "ECE", "Wrong at 0.8"]
    pools = [("blogs-authors", True), *((corpus, False) for corpus in KNOWN_TEXTS)]
    print(table(headings, [row for name, held in pools for count in CASES for row in strangers(name, count, held)]))
