"""Simulated attribution cases: a few writers as candidates, their other texts, and strangers from the same corpus."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from models.corpora import is_held_out, load
from whowrote.analysis.attribution.attributor import CandidateVerifier
from whowrote.analysis.attribution.calibration import NOT_VERIFIED, Observation, VerifierScore
from whowrote.analysis.attribution.known import Indexed, Known
from whowrote.analysis.attribution.model import CandidateModel
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER
from whowrote.analysis.verification.model import Verifier
from whowrote.settings import Settings
from whowrote.text.text import Text
from whowrote.wiring import open_registry

# With how often each is drawn. A novelist's questioned text is from another work, and a blogger's another post.
CORPORA = {"blogs-authors": 8, "novels-es": 4, "novels-dickens": 3, "pan17-en": 1, "pan17-es": 1}
NONE = -1
_CANDIDATES = (2, 2, 2, 3, 3, 4, 5, 7, 10, 10, 20)
_KNOWN_WORDS = (300, 1000, 2500, 5000, 5000, 8000, 8000, 16_000, 40_000)
_QUESTIONED_WORDS = (25, 50, 50, 100, 200, 400, 800, 800, 2000)
_MOST_WORDS, _QUESTIONS, _TWEETERS, _TWEETS_A_TEXT = 100_000, 40, 300, 10
_WORD = re.compile(r"\S+\s*")


@dataclass(frozen=True)
class Trial:
    corpus: str
    case: int
    truth: int
    observation: Observation
    verified: VerifierScore


@cache
def bundled_verifier() -> Verifier:
    return open_registry(Settings()).get_verifier(DEFAULT_VERIFIER)


@cache
def _writers(corpus: str, held_out: bool) -> tuple[str, list[list[str]]]:
    """The language, and each writer's independent texts in the order of writing."""
    documents, texts = load(corpus), defaultdict(list)
    for document in sorted(documents, key=lambda d: d.keys.get("date", "")):
        if corpus.startswith("pan17"):
            tweets = document.text.splitlines()
            texts[document.author] = ["\n".join(tweets[n:][:_TWEETS_A_TEXT]) for n in range(0, 100, _TWEETS_A_TEXT)]
        else:
            texts[document.author].append(document.text)
    usable = {author: own for author, own in texts.items() if len(own) >= 2 and all(own)}
    # There are too few English novelists to spare any.
    chosen = [own for author, own in usable.items() if corpus == "novels-dickens" or is_held_out(author) == held_out]
    return documents[0].keys["language"], chosen[:_TWEETERS]


def _excerpt(rng: random.Random, text: str, words: int) -> str:
    start = rng.randrange(max(len(text) - 7 * words, 1)) if len(text) > 20 * words else 0
    found = _WORD.findall(text[start : start + 12 * words])
    return "".join(found[bool(start) :][:words])


def _known(rng: random.Random, texts: list[str], words: int, is_novel: bool) -> list[Known]:
    if is_novel:
        works = rng.sample(texts, rng.randint(1, min(len(texts), 7)))
        # Users often send parts of one work as separate texts, and name no group.
        parts = rng.choice([1, 1, 3])
        return [Known(_excerpt(rng, work, max(words // len(works) // parts, 50))) for work in works * parts]
    known: list[Known] = []
    for text in texts:
        if sum(len(each.text.split()) for each in known) < words:
            known.append(Known(text))
    return known


def simulate(case: int, held_out: bool = False) -> Iterator[Trial]:
    """One set of candidates, with as many questions by them as by strangers."""
    rng = random.Random(f"{case} {held_out}")
    (corpus,) = rng.choices(list(CORPORA), list(CORPORA.values()))
    language, writers = _writers(corpus, held_out)
    is_novel, writers = corpus.startswith("novels"), rng.sample(writers, len(writers))
    count = min(rng.choice(_CANDIDATES), len(writers) * 2 // 3)
    words, unevenness = min(rng.choice(_KNOWN_WORDS), _MOST_WORDS // count), rng.choice([0, 0, 0.5, 1.5])
    candidates, spare, by_date = {}, [], rng.random() < 0.5
    for number, texts in enumerate(writers[:count]):
        texts = texts if by_date else rng.sample(texts, len(texts))
        cut = len(texts) - max(len(texts) // 4, 1)
        own_words = max(int(words * 2.7 ** rng.uniform(-unevenness, unevenness)), 100)
        candidates[f"{number:02}"] = [Indexed.of(known) for known in _known(rng, texts[:cut], own_words, is_novel)]
        spare.append(texts[cut:])
    model, verifier = CandidateModel.fit(candidates, language), CandidateVerifier(bundled_verifier(), candidates)
    for question in range(_QUESTIONS):
        truth = NONE if question % 2 else rng.randrange(count)
        texts, length = rng.choice(writers[count:]) if truth == NONE else spare[truth], rng.choice(_QUESTIONED_WORDS)
        source = rng.choice(texts) if is_novel or length < 2000 else "\n\n".join(rng.sample(texts, min(len(texts), 2)))
        text = Text(_excerpt(rng, source, length))
        observation = model.observe(model.extractor.extract(text))[1]
        verified = verifier.score(model.labels[observation.scores.argmax()], text) if language == "en" else NOT_VERIFIED
        yield Trial(corpus, case, truth, observation, verified)
