"""Simulated attribution cases: a few writers as candidates, their other texts, and strangers who write like things."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from models.corpora import fifth, load
from whowrote.analysis.attribution.known import Indexed, Known
from whowrote.analysis.attribution.model import CandidateModel
from whowrote.analysis.attribution.observation import Observation
from whowrote.analysis.verification.model import Verifier
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.model import MIN_WORDS
from whowrote.text.text import Text

NONE = -1
# With how often each is drawn. A questioned text is from another thread or work than the known ones.
CORPORA = {
    **{"blogs-authors": 4, "enron-en": 3, "rhelp-en": 3, "startups-en": 2, "gitter-en": 1, "amazon-en": 1},
    **{"news-en": 3, "novels-dickens": 4},
}
# Writers of one text, in genres that the measure of style never met. Its sentences are dealt into known and questioned.
LONE_TEXTS = ("pan14-reviews-en", "open-persuasion-en", "open-casino-en")
# The measure of style was not trained on this fifth of the writers, nor on any novel.
_FIFTH = 1
# The benchmark's candidates.
_TESTED = ("George Eliot", "Henry Fielding", "Jane Austen")
_CANDIDATES = (2, 2, 3, 3, 4, 5, 7, 10, 10, 10, 20)
_KNOWN_WORDS = (300, 1000, 2500, 2500, 5000, 5000, 8000, 16_000)
_QUESTIONED_WORDS = (30, 50, 100, 200, 400, 800, 800, 2000)
_MIXED_SHARE, _SAME_TOPIC_SHARE = 0.25, 0.3
_MOST_WORDS, _QUESTIONS, _FEWEST_THREADS, _LONE_WORDS = 50_000, 40, 5, 200
_WORD, _SENTENCE = re.compile(r"\S+\s*"), re.compile(r"[^.!?\n]+[.!?\s]*")

Writer = list[CorpusDocument]


@dataclass(frozen=True)
class Trial:
    corpus: str
    case: int
    truth: int
    observation: Observation


def _thread(document: CorpusDocument) -> str:
    return document.keys.get("thread", document.id)


def _topic(document: CorpusDocument) -> str:
    return document.keys.get("topic", _thread(document))


@cache
def _writers(corpus: str) -> list[Writer]:
    """Each writer's texts in the order of writing."""
    texts = defaultdict(list)
    for document in sorted(load(corpus), key=lambda d: d.keys.get("date", "")):
        texts[document.author].append(document)
    if corpus.startswith("novels"):
        return [own for author, own in texts.items() if author not in _TESTED and len(own) > 1]
    chosen = [own for author, own in texts.items() if fifth(author) == _FIFTH]
    if corpus in LONE_TEXTS:
        return [_halves(own[0]) for own in chosen if len(own[0].text.split()) >= _LONE_WORDS]
    return [own for own in chosen if len({*map(_thread, own)}) >= _FEWEST_THREADS]


def _halves(document: CorpusDocument) -> Writer:
    sentences = _SENTENCE.findall(document.text)
    halves = sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]
    return [replace(document, id=f"{document.id} {n}", text="".join(own)) for n, own in enumerate(halves)]


def _excerpt(rng: random.Random, text: str, words: int) -> str:
    start = rng.randrange(max(len(text) - 7 * words, 1)) if len(text) > 20 * words else 0
    found = _WORD.findall(text[start : start + 12 * words])
    return "".join(found[bool(start) :][:words])


def _known(rng: random.Random, texts: Writer, words: int) -> list[Known]:
    if texts[0].keys["register"] == "literary":
        works = rng.sample(texts, rng.randint(1, min(len(texts), 7)))
        # Users often send parts of one work as separate texts, and name no group.
        parts = rng.choice([1, 1, 3])
        return [Known(_excerpt(rng, work.text, max(words // len(works) // parts, 50))) for work in works * parts]
    known: list[Known] = []
    for document in texts:
        if sum(len(each.text.split()) for each in known) < words:
            known.append(Known(document.text, document.keys.get("thread")))
    return known


def _split(texts: Sequence[CorpusDocument]) -> tuple[Writer, Writer]:
    """The last quarter of the threads is kept for questions."""
    threads = list(dict.fromkeys(map(_thread, texts)))
    spare = set(threads[-max(len(threads) // 4, 1) :])
    return [d for d in texts if _thread(d) not in spare], [d for d in texts if _thread(d) in spare]


def simulate(verifier: Verifier, case: int) -> Iterator[Trial]:
    """One set of candidates, with as many questions by them as by strangers.

    In a mixed case one candidate is of another genre. A stranger writes in the genre of any one candidate, and often on
    one of their topics.
    """
    rng = random.Random(case)
    (corpus,) = rng.choices(list(CORPORA), list(CORPORA.values()))
    is_novel, pool = corpus.startswith("novels"), rng.sample(_writers(corpus), len(_writers(corpus)))
    count = min(rng.choice(_CANDIDATES), len(pool) * 2 // 3)
    lineup = [(own, pool[count:]) for own in pool[:count]]
    if is_mixed := not is_novel and rng.random() < _MIXED_SHARE:
        other = rng.choice([name for name in (*CORPORA, *LONE_TEXTS * 2) if name not in (corpus, "novels-dickens")])
        odd, *their_like = rng.sample(_writers(other), len(_writers(other)))
        lineup = [(odd, their_like), *lineup[1:5]]
    words, unevenness = min(rng.choice(_KNOWN_WORDS), _MOST_WORDS // count), rng.choice([0, 0, 0.5, 1.5])
    candidates, spare, on_topic, by_date = {}, [], [], rng.random() < 0.5
    for number, (texts, strangers) in enumerate(lineup):
        known, later = _split(texts if by_date else rng.sample(texts, len(texts)))
        own_words = max(int(words * 2.7 ** rng.uniform(-unevenness, unevenness)), 100)
        candidates[f"{number:02}"] = [Indexed.of(each) for each in _known(rng, known, own_words)]
        topics = set(map(_topic, known[: len(candidates[f"{number:02}"])]))
        spare.append(later)
        on_topic.append([d for own in strangers for d in own if _topic(d) in topics])
    model = CandidateModel.fit(candidates, "en", verifier, "literary" if is_novel else "layout")
    for question in range(_QUESTIONS):
        number, is_stranger = rng.randrange(len(lineup)), question % 2
        texts = rng.choice(lineup[number][1]) if is_stranger else spare[number]
        if is_stranger and on_topic[number] and rng.random() < _SAME_TOPIC_SHARE:
            texts = [rng.choice(on_topic[number])]
        length = rng.choice(_QUESTIONED_WORDS)
        sources = rng.sample(texts, min(len(texts), 3 if length == 2000 and not is_novel else 1))
        text = Text(_excerpt(rng, "\n\n".join(d.text for d in sources), length))
        observation = model.observe(text, model.extractor.extract(text))
        if observation.words >= MIN_WORDS:
            yield Trial("mixed" if is_mixed else corpus, case, NONE if is_stranger else number, observation)
