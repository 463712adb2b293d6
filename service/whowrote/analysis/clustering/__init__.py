"""Texts grouped and mapped by their word rates. `question` is the way to a whole study."""

from whowrote.analysis.clustering.distances import Distance, z_scores
from whowrote.analysis.clustering.hierarchy import MOST_FREQUENT, Clustering, Linkage, cluster

__all__ = ["MOST_FREQUENT", "Clustering", "Distance", "Linkage", "cluster", "z_scores"]
