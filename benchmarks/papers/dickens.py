"""Klaussner, Nerbonne and Çöltekin's Dickens experiments, beside their figures.

Table numbers are the paper's. Every random choice uses seed 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import spearmanr
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import StratifiedKFold

from benchmarks.papers.common import table
from models.corpora import load
from whowrote.analysis.characteristic import CharacteristicFeature, rank_words
from whowrote.analysis.clustering import cluster, z_scores
from whowrote.analysis.word_counts import WordCounts, count_words

# Tables 5 and 7. By input features: those shared, the five folds' ARI on the full set, and on the test set.
PAPER_ARI = {
    "Collins": {
        100: (46, (0.84, 1, 0.84, 0.84, 1), (0.16, 1, 1, 1, 1)),
        200: (79, (0.84, 0.92, 0.84, 0.84, 0.84), (0.49, 1, 1, 1, 1)),
        300: (107, (0.84, 0.84, 0.84, 0.84, 0.84), (0.49, 1, 1, 1, 1)),
        400: (130, (0.84, 0.84, 0.84, 0.84, 0.84), (0.49, 1, 1, 1, 1)),
        500: (157, (0.84, 0.84, 0.84, 0.84, 0.84), (0.49, 1, 1, 1, 1)),
        1000: (305, (0.84, 0.84, 0.92, 0.84, 0.84), (0.49, 1, 1, 1, 1)),
        2000: (1045, (0.84, 0.84, 0.84, 0.84, 0.84), (0.49, 1, 1, 1, 1)),
        3000: (2188, (0.84, 0.92, 0.84, 0.84, 0.84), (0.49, 1, 0, 0, 1)),
        3250: (2509, (0.84, 0.92, 0, 0.84, 0), (0.16, 1, 0, 0, 1)),
    },
    "World": {
        100: (9, (-0.01, 0.76, 0.03, 0.76, 0.76), (-0.08, 0.51, 1, -0.07, 0.54)),
        200: (12, (0.54, 0.76, 0.03, 0.67, 0.76), (1, 0.51, 1, -0.07, 0.54)),
        300: (27, (0.03, 0.03, 0.03, 0.67, 0.80), (1, 0.51, 1, -0.07, 0.54)),
        400: (43, (0.03, 0.67, 0.03, 0.03, 0.67), (1, 0.51, 1, -0.07, 0.35)),
        500: (78, (0.18, 0.03, 0.03, -0.01, 0.63), (1, 0.32, 0.22, -0.07, 0.75)),
        1000: (407, (-0.07, -0.03, -0.04, -0.04, -0.04), (1, 0.51, 0.22, 0.09, 0.08)),
    },
}
# Tables 6 and 8, by the rival and then by whether the side is Dickens: the best score, and the 15 best words.
PAPER_TOP = {
    ("Collins", True): (
        1.78,
        "left letter only first discovered later but produced advice wait upon though words future news",
    ),
    ("Collins", False): (1.91, "upon though such so only being but much many answer very and left to first"),
    ("World", True): (
        1.10,
        "corner given quiet till for return pleased however entirely give use without able cannot upon",
    ),
    ("World", False): (
        1.25,
        "head corner old legs various hat shaking until looking remark heavily returned raising behind faces",
    ),
}
# Tables 9 and 10: how many the paper found among as many of RD's best, and Tabata's random-forest markers.
TABATA = {
    ("Collins", True): (
        18,
        "very many upon being much and so with a such indeed air off but would down great there up or were head they "
        "into better quite brought said returned rather good who came having never always ever replied boy where this "
        "sir well gone looking dear himself through should too together these like an how though then long going its",
    ),
    ("Collins", False): (
        21,
        "first words only end left moment room last letter to enough back answer leave still place since heard "
        "answered time looked person mind on woman at told she own under just ask once speak found passed her which "
        "had me felt from asked after can side present turned life next word new went say over while far london don't "
        "your tell now before",
    ),
    ("World", True): (
        2,
        "eyes hands again are these under right yes up sir child looked together here back it at am long quite day "
        "better mean why turned where do face new there dear people they door cried in you very way man",
    ),
    ("World", False): (
        12,
        "lady poor less of things leave love not from should can last saw now next my having began our letter had i "
        "money tell such to nothing person be would those far miss life called found wish how must more herself well "
        "did but much make other whose as own take go no gave shall some against wife since first them word",
    ),
}
PAPER_COV_ARI = {300: 0, 350: 0.69, 400: 0.84, 500: 0.84, 600: 0.76, 700: 0.84, 800: 0.84, 850: 0}
PAPER_COV_SHARED = {100: (8, 11), 300: (57, 59), 500: (117, 132)}
PAPER_DELTA_SHARED = {100: 19, 200: 63, 300: 132}

_EVERY_WORD = 5000


@dataclass(frozen=True)
class Comparison:
    """Dickens's works and a rival's."""

    rival: str
    counts: WordCounts
    is_dickens: np.ndarray
    works: np.ndarray

    def rows(self, which: np.ndarray) -> "Comparison":
        return Comparison(self.rival, self.counts.rows(which), self.is_dickens[which], self.works[which])

    def ranking(self, of_dickens: bool, **options) -> list[CharacteristicFeature]:
        return rank_words(self.counts, self.is_dickens == of_dickens, top=_EVERY_WORD, **options).features

    def ari(self, words: Iterable[str]) -> float:
        return adjusted_rand_score(self.is_dickens, cluster(self.counts, "manhattan", words).groups(2))

    def side(self, is_dickens: bool) -> str:
        return f"Dickens against {self.rival}" if is_dickens else f"{self.rival} against Dickens"


def report() -> str:
    documents = load("novels-dickens")
    counts = count_words(document.text for document in documents)
    authors = np.array([document.author for document in documents])
    sets = [f"{document.keys['set']} {document.keys.get('also_in', '')}" for document in documents]
    works = np.array([document.keys["work"] for document in documents])
    is_dickens = authors == "Charles Dickens"
    in_collins, in_world = (is_dickens | [name in found for found in sets] for name in ("collins", "world"))
    collins = Comparison("Collins", counts, is_dickens, works).rows(in_collins)
    world = Comparison("World", counts, is_dickens, works).rows(in_world)
    others = [*_forests(collins), *_forests(world), *_cov(collins), *_delta(world, authors[in_world])]
    return "\n\n".join(
        [
            "## Characteristic features: Dickens",
            f"{len(documents)} works, {counts.lengths.sum():,} words. Dickens has {is_dickens.sum()}, Collins "
            f"{(~collins.is_dickens).sum()} and the world {(~world.is_dickens).sum()}.",
            "Clustering on the words in both sides' top n (tables 5 and 7): the mean of five folds, and their range.",
            table(
                ["Against", "n", "Shared", "Paper", "ARI, all works", "Paper", "ARI, test works", "Paper"],
                [*_clustering(collins), *_clustering(world)],
            ),
            "Top words by RD, on all works (tables 6 and 8). Bold ones are in the paper's 15. A minus marks avoidance.",
            table(
                ["Side", "Our top 15", "Best score", "Paper", "Paper's 15 in our top 30"],
                [*_top_words(collins), *_top_words(world)],
            ),
            "Against other methods (sections 4.3 to 4.5).",
            table(["Measure", "Ours", "Paper"], others),
        ]
    )


def _clustering(comparison: Comparison) -> Iterator[list[object]]:
    folds = []
    splitter = StratifiedKFold(5, shuffle=True, random_state=0)
    for train, test in splitter.split(comparison.works, comparison.is_dickens):
        known = comparison.rows(train)
        folds.append((_words(known.ranking(True)), _words(known.ranking(False)), comparison.rows(test)))
    for top, (paper_shared, paper_full, paper_test) in PAPER_ARI[comparison.rival].items():
        shared = [set(one[:top]) & set(other[:top]) for one, other, _ in folds]
        full = [comparison.ari(words) for words in shared]
        test = [held.ari(words) for words, (*_, held) in zip(shared, folds, strict=True)]
        size = round(np.mean([len(words) for words in shared]))
        yield [comparison.rival, top, size, paper_shared, *map(_spread, (full, paper_full, test, paper_test))]


def _top_words(comparison: Comparison) -> Iterator[list[object]]:
    for side in (True, False):
        paper_best, paper_words = PAPER_TOP[comparison.rival, side]
        theirs, ours = paper_words.split(), comparison.ranking(side)
        shown = ", ".join(
            ("−" if f.direction == "avoided" else "") + (f"**{f.feature}**" if f.feature in theirs else f.feature)
            for f in ours[:15]
        )
        found = _shared(theirs, _words(ours[:30]))
        yield [comparison.side(side), shown, f"{ours[0].score:.2f}", f"{paper_best:.2f}", found]


def _forests(comparison: Comparison) -> Iterator[list[object]]:
    counts = comparison.counts
    columns = counts.most_frequent(300)
    forest = RandomForestClassifier(500, random_state=0).fit(counts.rates(columns), comparison.is_dickens)
    important = [counts.words[column] for column in columns[np.argsort(-forest.feature_importances_, kind="stable")]]
    for side in (True, False):
        paper_shared, markers = TABATA[comparison.rival, side]
        size, ours = len(markers.split()), _words(comparison.ranking(side, max_features=300))
        name = f"Forests, {comparison.side(side)}"
        yield [
            f"{name}: Tabata's {size} markers in RD's top {size} (our own forest's top {size})",
            f"{_shared(markers.split(), ours[:size])} ({_shared(important[:size], ours[:size])})",
            paper_shared,
        ]


def _cov(comparison: Comparison) -> Iterator[list[object]]:
    tuned = _words(comparison.ranking(True, method="cov"))
    yield ["CoV: words in 98% of the works", len(tuned), 1063]
    yield [
        f"CoV: ARI on its top {_listed(PAPER_COV_ARI)}",
        _listed(f"{comparison.ari(tuned[:top]):.2f}" for top in PAPER_COV_ARI),
        _listed(f"{ari:.2f}" for ari in PAPER_COV_ARI.values()),
    ]
    for place, side in enumerate((True, False)):
        ours = _words(comparison.ranking(side))
        yield [
            f"CoV: shared with RD, {comparison.side(side)}, in the top {_listed(PAPER_COV_SHARED)}",
            _listed(_shared(tuned[:top], ours[:top]) for top in PAPER_COV_SHARED),
            _listed(shared[place] for shared in PAPER_COV_SHARED.values()),
        ]


def _delta(world: Comparison, authors: np.ndarray) -> Iterator[list[object]]:
    """Eight of Dickens's works join the world's, and the other 16 are tested. The paper details Nicholas Nickleby."""
    is_nickleby = world.works == "Nicholas Nickleby"
    is_known = ~world.is_dickens
    is_known[np.random.default_rng(0).choice(np.flatnonzero(world.is_dickens & ~is_nickleby), 8, replace=False)] = True
    known = world.rows(is_known)
    columns = known.counts.most_frequent(800, 2 / 3)
    words = np.array([known.counts.words[column] for column in columns])
    rates = known.counts.rates(columns)
    scores = z_scores(rates)
    tested = (world.counts.rates(columns)[~is_known] - rates.mean(axis=0)) / rates.std(axis=0, ddof=1)
    gaps = {name: np.abs(tested - scores[authors[is_known] == name].mean(axis=0)) for name in np.unique(authors)}
    nearest = [min(gaps, key=lambda name: gaps[name][row].mean()) for row in range(len(tested))]
    yield ["Delta: Dickens's 16 test works given to him", nearest.count("Charles Dickens"), 16]

    nickleby = gaps["Charles Dickens"][is_nickleby[~is_known]][0]
    rd = {feature.feature: feature.score for feature in known.ranking(True, max_features=800)}
    correlation = spearmanr(nickleby, [rd[word] for word in words]).statistic
    yield ["Delta: Spearman's ρ of a word's z-score gap in *Nickleby* with its RD", f"{correlation:.2f}", -0.17]
    closest = words[np.argsort(nickleby, kind="stable")]
    yield [
        f"Delta: shared with RD in the top {_listed(PAPER_DELTA_SHARED)}",
        _listed(_shared(closest[:top], list(rd)[:top]) for top in PAPER_DELTA_SHARED),
        _listed(PAPER_DELTA_SHARED.values()),
    ]


def _words(features: Iterable[CharacteristicFeature]) -> list[str]:
    return [feature.feature for feature in features]


def _shared(some: Iterable[str], others: Iterable[str]) -> int:
    return len(set(some) & set(others))


def _listed(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))


def _spread(values: Sequence[float]) -> str:
    low, high = f"{min(values):z.2f}", f"{max(values):z.2f}"
    return low if low == high else f"{np.mean(values):z.2f} ({low} to {high})"
