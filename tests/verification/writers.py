"""Made-up writers, each with favourite words and a way to end a sentence."""

import random

from tests.samples import synthetic_documents, synthetic_text

_FAVOURITES = (
    "whilst rather indeed perhaps gonna totally awesome stuff hence therefore moreover thus maybe anyway really quite "
    "although because upon among besides however almost always never often seldom surely simply merely nearly until "
    "unless whether either neither toward within without against"
)


def written(writer, seed, words=120):
    own, rng = random.Random(f"writer {writer}"), random.Random(f"{writer} {seed}")
    habits, exclaims = own.sample(_FAVOURITES.split(), 4), own.random() / 2
    sentences = (synthetic_text(habits, rng.random(), 12, strength=0.1) for _ in range(words // 12))
    return " ".join(each.capitalize()[:-1] + ("!" if rng.random() < exclaims else ".") for each in sentences)


def known_of(writer):
    return [written(writer, f"known {n}") for n in range(3)]


def rows(writers, each=8):
    return [{"id": f"{w}-{n}", "author": f"w{w}", "text": written(w, n)} for w in range(writers) for n in range(each)]


def documents(writers, each=8):
    return synthetic_documents(rows(writers, each))


def reference(writers, each=4):
    return {f"w{w}": [written(w, n) for n in range(each)] for w in range(writers)}
