"""Trees on a table of rates."""

from dataclasses import dataclass

from whowrote.arrays import Floats, Ints
from whowrote.features.counts import Counts
from whowrote.learning.scoring import Evidence, Terms, Test
from whowrote.learning.table import Columns
from whowrote.learning.trees.ensemble import Trees

_LONGEST_PATH = 200


@dataclass(frozen=True)
class TreeScorer:
    columns: Columns
    trees: Trees

    def segment_scores(self, counts: Counts) -> Floats:
        return self.trees.scores(self.columns.table(counts))

    def weigh(self, counts: Counts) -> Evidence:
        table, features = self.columns.table(counts), self.columns.features
        by_segment = self.trees.scores(table)
        scores = by_segment.mean(axis=0)

        def terms(label: int) -> Terms:
            # Each segment takes its own path. The one shown is the segment's that scores nearest the mean.
            typical = table[abs(by_segment[:, label] - scores[label]).argmin()]
            path = [
                Test(features.item(step.column), step.threshold, typical.item(step.column), step.change)
                for step in self.trees.path(typical, label, _LONGEST_PATH)
            ]
            contributions = self.trees.contributions(table, label)
            return Terms(self.trees.base.item(label), features, table.mean(axis=0), contributions, path=path)

        return Evidence(scores, terms)

    def strengths(self) -> tuple[Ints, Floats]:
        return self.columns.features, self.trees.importances(len(self.columns.features))
