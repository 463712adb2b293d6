"""Simulated attribution cases: a few writers as candidates, their other texts, and strangers who write like things."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from sklearn.decomposition import PCA

from models.corpora import fifth, load
from whowrote.analysis.attribution.known import Indexed, Known
from whowrote.analysis.attribution.model import CandidateModel
from whowrote.analysis.attribution.observation import Observation
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.style.scorer import StyleScorer
from whowrote.arrays import Floats
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.model import MIN_WORDS
from whowrote.text.text import Text

NONE = -1
# With how often each is drawn. A questioned text is from another thread or work than the known ones.
CORPORA = {
    **{"blogs-authors": 4, "enron-en": 3, "rhelp-en": 3, "startups-en": 2, "gitter-en": 1, "amazon-en": 1},
    **{"news-en": 3, "novels-dickens": 3, "novels-en": 3},
}
# Writers of one text, in genres that the measure of style never met. Its sentences are dealt into known and questioned.
LONE_TEXTS = ("pan14-reviews-en", "open-persuasion-en", "open-casino-en")
# The measure of style was not trained on this fifth of the writers, nor on any novel.
_FIFTH = 1
# The benchmark's candidates.
_TESTED = ("George Eliot", "Henry Fielding", "Jane Austen")
_FEWEST_WORKS = {"novels-dickens": 2, "novels-en": 3}
_CANDIDATES = (2, 2, 3, 3, 4, 5, 7, 10, 10, 10, 20)
# By whether the texts are printed works.
_KNOWN_WORDS = {False: (150, 300, 300, 600, 1000, 2500, 2500, 5000, 8000), True: (2500, 5000, 8000, 16_000, 30_000)}
_QUESTIONED_WORDS = {False: (30, 50, 100, 200, 400, 800, 800, 2000), True: (50, 200, 400, 800, 1000, 2000, 2000)}
_MIXED_SHARE, _SAME_TOPIC_SHARE = 0.25, 0.3
# In a case of contrasts, a few candidates are far apart in tone, and each one's strangers are those nearest to them.
_CONTRAST_SHARE, _MOST_CONTRASTED, _NEAREST_SHARE, _FEWEST_NEAREST = 0.4, 5, 0.05, 3
_TONE_DIMENSIONS, _TONE_CHARACTERS, _TONE_CHOICE = 4, 8000, 30
_MOST_WORDS, _QUESTIONS, _FEWEST_THREADS, _LONE_WORDS = 70_000, 24, 5, 200
_WORD, _SENTENCE = re.compile(r"\S+\s*"), re.compile(r"[^.!?\n]+[.!?\s]*")

Writer = list[CorpusDocument]
# Each candidate, with the strangers who may be taken for them.
Lineup = list[tuple[Writer, list[Writer]]]


@dataclass(frozen=True)
class Trial:
    corpus: str
    case: int
    truth: int
    observation: Observation


def is_novel(corpus: str) -> bool:
    return corpus.startswith("novels")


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
    if is_novel(corpus):
        return [own for author, own in texts.items() if author not in _TESTED and len(own) >= _FEWEST_WORKS[corpus]]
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


def _tones(verifier: Verifier, corpus: str) -> Floats:
    """The main directions in which a corpus's writers differ in style, such as formality or period."""
    assert isinstance(verifier.scorer, StyleScorer)
    texts = ("\n\n".join(d.text[-_TONE_CHARACTERS // 3 :] for d in own)[:_TONE_CHARACTERS] for own in _writers(corpus))
    counts = [verifier.extractor.extract(Text(text)) for text in texts]
    tones: Floats = PCA(_TONE_DIMENSIONS, random_state=0).fit_transform(
        verifier.scorer.profiles(counts).embeddings[:, 0]
    )
    return tones


def _at_random(rng: random.Random, corpus: str, count: int) -> Lineup:
    pool = rng.sample(_writers(corpus), len(_writers(corpus)))
    return [(own, pool[count:]) for own in pool[:count]]


def _contrasted(rng: random.Random, corpus: str, count: int, tones: Floats) -> Lineup:
    writers, distances = _writers(corpus), np.linalg.norm(tones[:, None] - tones, axis=-1)
    choice = rng.sample(range(len(writers)), min(len(writers) * 2 // 3, _TONE_CHOICE))
    chosen = choice[:1]
    while len(chosen) < count:
        chosen.append(choice[distances[chosen][:, choice].min(axis=0).argmax()])
    distances[:, chosen] = np.inf
    nearest = distances.argsort(axis=1)[:, : max(int(_NEAREST_SHARE * len(writers)), _FEWEST_NEAREST)]
    return [(writers[row], [writers[other] for other in nearest[row]]) for row in chosen]


def simulate(verifier: Verifier, cases: Iterable[int]) -> Iterator[Trial]:
    """Each case is a set of candidates, with as many questions by them as by strangers.

    In a mixed case some candidates are of other genres. A stranger writes in the genre of any one candidate, and often
    in their tone or on one of their topics.
    """
    tones = cache(partial(_tones, verifier))
    for case in cases:
        rng = random.Random(case)
        (corpus,) = rng.choices(list(CORPORA), list(CORPORA.values()))
        count = min(rng.choice(_CANDIDATES), len(_writers(corpus)) * 2 // 3)
        is_contrast = rng.random() < _CONTRAST_SHARE
        is_mixed = not is_novel(corpus) and rng.random() < _MIXED_SHARE
        sizes = {corpus: min(count, _MOST_CONTRASTED) if is_contrast or is_mixed else count}
        if is_mixed:
            others = [name for name in (*CORPORA, *LONE_TEXTS * 2) if name != corpus and not is_novel(name)]
            odd = rng.sample(others, min(rng.choice([1, 1, 2]), count - 1))
            sizes = {corpus: sizes[corpus] - len(odd)} | dict.fromkeys(odd, 1)
        lineup = [
            pair
            for name, size in sizes.items()
            for pair in (_contrasted(rng, name, size, tones(name)) if is_contrast else _at_random(rng, name, size))
        ]
        for truth, observation in _questions(rng, verifier, lineup, is_novel(corpus)):
            yield Trial("mixed" if is_mixed else corpus, case, truth, observation)


def _questions(
    rng: random.Random, verifier: Verifier, lineup: Lineup, is_printed: bool
) -> Iterator[tuple[int, Observation]]:
    words = min(rng.choice(_KNOWN_WORDS[is_printed]), _MOST_WORDS // len(lineup))
    unevenness = rng.choice([0, 0, 0.5, 1.5])
    candidates, spare, on_topic, by_date = {}, [], [], rng.random() < 0.5
    for number, (texts, strangers) in enumerate(lineup):
        known, later = _split(texts if by_date else rng.sample(texts, len(texts)))
        own_words = max(int(words * 2.7 ** rng.uniform(-unevenness, unevenness)), 100)
        chosen = _known(rng, known, own_words)
        candidates[f"{number:02}"], topics = list(map(Indexed.of, chosen)), set(map(_topic, known[: len(chosen)]))
        spare.append(later)
        on_topic.append([d for own in strangers for d in own if _topic(d) in topics])
    model = CandidateModel.fit(candidates, "en", verifier, "literary" if is_printed else "body")
    for question in range(_QUESTIONS):
        number, is_stranger = rng.randrange(len(lineup)), question % 2
        texts = rng.choice(lineup[number][1]) if is_stranger else spare[number]
        if is_stranger and on_topic[number] and rng.random() < _SAME_TOPIC_SHARE:
            texts = [rng.choice(on_topic[number])]
        length = rng.choice(_QUESTIONED_WORDS[is_printed])
        sources = rng.sample(texts, min(len(texts), 3 if length == 2000 and not is_printed else 1))
        text = Text(_excerpt(rng, "\n\n".join(d.text for d in sources), length))
        observation = model.observe(text, model.extractor.extract(text))
        if observation.words >= MIN_WORDS:
            yield NONE if is_stranger else number, observation
