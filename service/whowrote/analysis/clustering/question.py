"""A cluster study: the one way from documents and options to the answer, its plots and its files."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from whowrote.analysis.clustering import maps
from whowrote.analysis.clustering.answer import (
    ClusteredDocument,
    ClusterPlots,
    ClusterStudy,
    ConsensusBranch,
    NetworkEdge,
)
from whowrote.analysis.clustering.distances import DISTANCE_NAMES
from whowrote.analysis.clustering.frequencies import Frequencies, count_frequencies
from whowrote.analysis.clustering.hierarchy import MOST_FREQUENT, cluster_columns, consensus
from whowrote.analysis.clustering.options import ClusterDocument, ClusterOptions
from whowrote.arrays import Floats, Ints
from whowrote.errors import LimitError
from whowrote.formats.newick import Fork, leaves_under, newick
from whowrote.formats.reports.cluster_plots import scatter_svg, tree_svg
from whowrote.formats.reports.spreadsheets import csv_line
from whowrote.learning.progress import Progress, part, silent, tracked

# The answer holds a distance for each pair of rows.
MOST_ROWS = 3000
# At the most rows: the features of one tree, and of all the trees of a consensus. Fewer rows may have more.
_MOST_FEATURES, _MOST_FEATURES_IN_ALL = 5000, 20_000
_LOADINGS_DRAWN = 60


@dataclass(frozen=True)
class Findings:
    """The answer, and what else its plots and files are made from."""

    answer: ClusterStudy
    forks: list[Fork]
    rates: Floats
    # How the features were chosen, for the plots that use no distance.
    basis: str

    def exports(self) -> dict[str, Callable[[], str]]:
        """What makes each file, by its name."""
        found, pca = self.answer, self.answer.pca
        ids, authors = [row.id for row in found.documents], [row.author for row in found.documents]
        axes = [f"Component {number} ({share:.1%} of the variance)" for number, share in enumerate(pca.explained, 1)]
        points, loadings = np.array(found.coordinates), np.array(pca.loadings)
        largest = np.argsort(-np.hypot(*loadings.T), kind="stable")[:_LOADINGS_DRAWN]
        row_of = {name: row for row, name in enumerate(ids)}
        edges = [(row_of[edge.source], row_of[edge.target], edge.weight) for edge in found.edges]
        return {
            "tree.svg": lambda: tree_svg(found.title, ids, authors, self.forks),
            "pca.svg": lambda: scatter_svg(f"PCA of {self.basis}", ids, authors, np.array(pca.coordinates), axes),
            "loadings.svg": lambda: scatter_svg(
                f"The largest loadings in the PCA of {self.basis}",
                [found.features[column].replace(" ", "\u00b7") for column in largest],
                [None] * len(largest),
                loadings[largest],
                axes,
            ),
            "mds.svg": lambda: scatter_svg(
                f"MDS of {self.basis}", ids, authors, points, ["Dimension 1", "Dimension 2"]
            ),
            "network.svg": lambda: scatter_svg(
                f"Nearest neighbours: {found.title}", ids, authors, maps.spring_layout(points, edges), edges=edges
            ),
            "tree.nwk": lambda: f"{found.newick}\n",
            "frequencies.csv": lambda: _table(found.features, ids, self.rates.tolist()),
            "distances.csv": lambda: _table(ids, ids, found.distances),
            # Gephi knows these headings.
            "edges.csv": lambda: (
                csv_line(["Source", "Target", "Weight", "Type"])
                + "".join(csv_line([edge.source, edge.target, edge.weight, "Undirected"]) for edge in found.edges)
            ),
        }


class ClusterQuestion(ClusterOptions):
    def answer(self, documents: Sequence[ClusterDocument], most_rows: int = MOST_ROWS) -> ClusterStudy:
        return self.findings(documents, most_rows).answer

    def findings(
        self, documents: Sequence[ClusterDocument], most_rows: int = MOST_ROWS, progress: Progress = silent
    ) -> Findings:
        table = count_frequencies(documents, self, most_rows, part(progress, 0, 0.6))
        ids, chosen = [row.id for row in table.rows], self._columns(table, most_rows)
        sizes = sorted({len(columns) for columns in chosen})
        trees, weights = [], Counter[tuple[int, int]]()
        for columns in tracked(chosen, part(progress, 0.6, 0.9), "clustering"):
            last = cluster_columns(table.counts, columns, self.distance, self.linkage)
            trees.append(last.forks())
            weights += maps.links(last.distances)
        progress(0.9, "mapping")
        is_consensus = isinstance(self.most_frequent, list) or isinstance(self.culling, list)
        forks = consensus(trees, len(ids), self.consensus_strength) if is_consensus else trees[0]
        rates, nearest = table.counts.rates(chosen[-1]), maps.neighbours(last.distances)[:, 0].tolist()
        warnings = [*table.warnings]
        if isinstance(self.most_frequent, list) and max(self.most_frequent) > sizes[-1]:
            warnings.append(f"There are only {sizes[-1]:,} features, so the larger sizes count as one tree.")
        linkage = self.linkage.replace("ward", "Ward")
        answer = ClusterStudy.model_construct(
            title=f"{DISTANCE_NAMES[self.distance]} on {self._basis(sizes, self.cullings)}, {linkage} linkage"
            + (f", consensus of {len(chosen)}" if is_consensus else ""),
            warnings=warnings,
            documents=[
                ClusteredDocument(**vars(row), nearest=ids[other], nearest_distance=distances[other])
                for row, other, distances in zip(table.rows, nearest, last.distances, strict=True)
            ],
            features=last.words,
            distances=last.distances.tolist(),
            newick=newick(ids, forks),
            branches=[
                ConsensusBranch(documents=[ids[leaf] for leaf in leaves_under(node, len(ids), forks)], support=support)
                for node, (_, _, support) in enumerate(forks[:-1], len(ids))
                if support is not None
            ],
            coordinates=maps.classical_scaling(last.distances).tolist(),
            pca=maps.principal_components(rates),
            edges=[NetworkEdge(source=ids[a], target=ids[b], weight=w) for (a, b), w in sorted(weights.items())],
        )
        findings = Findings(answer, forks, rates, self._basis(sizes[-1:], self.cullings[:1]))
        if self.files:
            made = {name: make() for name, make in findings.exports().items()}
            answer.plots = ClusterPlots(**{name: made.pop(f"{name}.svg") for name in ClusterPlots.model_fields})
            answer.files = made
        return findings

    def _columns(self, table: Frequencies, most_rows: int) -> list[Ints]:
        """Each tree's, ending with the largest size at the lowest culling."""
        asked = self.most_frequent or (MOST_FREQUENT if self.words is None else len(table.ranked[0]))
        falling = sorted(asked, reverse=True) if isinstance(asked, list) else [asked]
        # The same tree twice would pass for agreement.
        distinct = {ranked[:size].tobytes(): ranked[:size] for ranked in table.ranked for size in falling}
        chosen = [*reversed(distinct.values())]
        sizes = [*map(len, chosen)]
        spare = most_rows / len(table.rows)
        for count, limit, where in (
            (sizes[-1], int(_MOST_FEATURES * spare), "a tree"),
            (sum(sizes), int(_MOST_FEATURES_IN_ALL * spare**2), "all the trees together"),
        ):
            if count > limit:
                raise LimitError(
                    f"With {len(table.rows):,} texts, {where} may compare {limit:,} features, not {count:,}.",
                    "most_frequent",
                )
        return chosen

    def _basis(self, sizes: Sequence[int], cullings: Sequence[float]) -> str:
        span = f"{sizes[0]:,} to {sizes[-1]:,}" if len(sizes) > 1 else f"{sizes[0]:,}"
        unit = self.unit if self.ngram == 1 else f"{self.unit.removesuffix('s')} {self.ngram}-grams"
        lowest = f"{cullings[0]:g} to " if len(cullings) > 1 else ""
        culled = f", culled at {lowest}{cullings[-1]:g}%" if cullings[-1] else ""
        return f"{span} {unit}{culled}{', without pronouns' if self.remove_pronouns else ''}"


def _table(headings: Sequence[str], ids: Sequence[str], cells: Sequence[Sequence[float]]) -> str:
    rows = (csv_line([name, *row]) for name, row in zip(ids, cells, strict=True))
    return csv_line(["document", *headings]) + "".join(rows)
