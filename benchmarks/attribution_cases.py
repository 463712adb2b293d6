"""The cases of the attribution benchmark: known texts by candidate, and questioned texts with their writers."""

import json
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from models.corpora import is_held_out, load
from whowrote.analysis.attribution.known import Known

# By corpus, the known texts of each candidate, and whether only held-out writers may be used.
LINEUPS = {"blogs-authors": (30, True), "enron-en": (8, True), "emails": (15, False), "reuters-c50": (15, False)}
_NOVELISTS = ("George Eliot", "Henry Fielding", "Jane Austen")


class Case(NamedTuple):
    """A questioned text's writer is None if they are no candidate."""

    candidates: dict[str, list[Known]]
    questions: list[tuple[str | None, str]]


def grouped(documents, key=lambda d: d.author):
    groups = defaultdict(list)
    for document in documents:
        groups[key(document)].append(document)
    return groups


def known(documents):
    return {name: [Known(d.text, d.keys.get("thread")) for d in own] for name, own in grouped(documents).items()}


def pan(corpus):
    for documents in grouped(load(corpus), lambda d: d.keys["problem"]).values():
        candidates = known(d for d in documents if d.keys["role"] == "known")
        unknown = [(d.keys["answer"], d.text) for d in documents if d.keys["role"] != "known"]
        yield Case(candidates, [(answer if answer in candidates else None, text) for answer, text in unknown])


def disputed_papers(*authors):
    papers = grouped(load("federalist"))
    writer = "Madison" if "Madison" in authors else None
    return Case(known(d for author in authors for d in papers[author]), [(writer, d.text) for d in papers["disputed"]])


def hamiltons_later_papers():
    """They are on Madison's subject, the constitution, and his first ones are not."""
    papers = grouped(load("federalist"))
    first = papers["Hamilton"][:8] + papers["Madison"][:8] + papers["Jay"][:4]
    return Case(known(first), [("Hamilton", d.text) for d in papers["Hamilton"][8:]])


def complaints(cases=8, questions=15):
    """Four senders to a mailing list, and a learner who is known from a complaint that many learners were set."""
    rng, senders = random.Random(0), list(grouped(load("emails")).values())
    scripts = [d for d in load("native-language") if "Circle" in d.text and "disappoint" in d.text]
    for _ in range(cases):
        learner, *others = rng.sample(scripts, questions + 1)
        mails = [d for own in rng.sample(senders, 4) for d in own[:15]]
        yield Case(known([*mails, learner]), [(None, d.text) for d in others])


def novelists(words=1000):
    """Two works of each candidate are known. The questions are from their other works, and from other novelists'."""
    works = grouped(load("novels-dickens"))
    candidates = {
        name: [Known(part, work.id) for work in works[name][:2] for part in _excerpts(work.text, 2000, 4)]
        for name in _NOVELISTS
    }
    asked = [(name, work) for name in _NOVELISTS for work in works[name][2:]]
    asked += [(None, work) for name, own in works.items() if name not in _NOVELISTS for work in own[:3]]
    return Case(candidates, [(name, part) for name, work in asked for part in _excerpts(work.text, words, 2)])


def in_eliots_edition(case):
    """Only her known texts and the questions have curly quotes and long dashes."""

    def reset(text):
        opened = re.sub(r"(?<![^\s(])'", "‘", re.sub(r'(?<![^\s(])"', "“", text))
        return opened.replace('"', "”").replace("'", "’").replace("--", "—")

    hers = {_NOVELISTS[0]: [Known(reset(each.text), each.group) for each in case.candidates[_NOVELISTS[0]]]}
    return Case(case.candidates | hers, [(writer, reset(text)) for writer, text in case.questions])


def everyday(*kinds):
    """Model-written mails, reviews and posts by three writers. Each stranger has the tone of one of them."""
    for case in json.loads(Path(__file__).with_name("attribution_everyday.json").read_text("utf-8")):
        candidates = {name: list(map(Known, texts)) for name, texts in case["known"].items()}
        yield Case(candidates, [(each.get("writer"), each["text"]) for kind in kinds for each in case[kind]])


def _excerpts(text, words, count):
    """With the edition's line breaks."""
    return [text[len(text) * n // (count + 1) :][: words * 11 // 2] for n in range(1, count + 1)]


def lineups(corpus, candidates=10, cases=8, questions_each=4):
    """Half of the questions are by strangers from the same corpus. A candidate's are later, from other threads."""
    (texts, only_held_out), rng, writers = LINEUPS[corpus], random.Random(0), []
    for name, own in grouped(sorted(load(corpus), key=lambda d: d.keys.get("date", ""))).items():
        threads = {d.keys.get("thread", d.id) for d in own[:texts]}
        later = [d for d in own[texts:] if d.keys.get("thread", d.id) not in threads]
        if len(later) >= 2 and (is_held_out(name) or not only_held_out):
            writers.append((own[:texts], later))
    for _ in range(cases):
        order = rng.sample(writers, len(writers))
        inside, outside = order[:candidates], order[candidates:]
        own = [(d.author, d.text) for _, later in inside for d in rng.sample(later, min(questions_each, len(later)))]
        strangers = [(None, rng.choice(rng.choice(outside)[1]).text) for _ in own]
        yield Case(known(d for first, _ in inside for d in first), own + strangers)
