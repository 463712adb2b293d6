"""Training segments as a sparse tf-idf matrix, and its inner products."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from whowrote.arrays import Floats
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.learning.learners.linear import tf_idf

_MIN_SEGMENTS = 2
# Tuned for speed and memory: which columns count as common, and how many are made dense at a time.
_DENSE_SHARE, _DENSE_COLUMNS = 0.03, 4096


def weights_of_blocks(extractor: Extractor) -> Floats:
    """(features,): the weight that the recipe gives to each feature's family."""
    return np.repeat(np.array([f.weight for f in extractor.spec.families], np.float32), np.diff(extractor.edges))


def tf_idf_matrix(counts: Counts, rarity: Floats, block_weights: Floats) -> sparse.csr_matrix:
    values, rarity_rows = np.empty(len(counts.features), np.float32), rarity.astype(np.float32)[:, None]
    # A segment at a time, because temporaries of the whole corpus's size would set the peak of memory.
    for index, (start, end) in enumerate(pairwise(counts.segment_edges)):
        own = counts.segment(index)
        values[start:end] = tf_idf(own, rarity_rows) * block_weights.take(own.features)
    matrix = sparse.csr_matrix((values, counts.features, counts.segment_edges), shape=(counts.segments, len(rarity)))
    if not rarity.all():
        # They are the counts' own array.
        matrix.indices, matrix.indptr = matrix.indices.copy(), matrix.indptr.copy()
        matrix.eliminate_zeros()
    return matrix


def rarities(counts: Counts, features: int, power: float) -> Floats:
    """scikit-learn's smoothed idf to a power, or zero for a feature too rare in these segments."""
    segments = np.zeros(features, np.intp)
    np.add.at(segments, counts.features, 1)
    idf = np.log((counts.segments + 1) / (segments + 1)) + 1
    return np.where(segments >= _MIN_SEGMENTS, idf**power, 0).astype(np.float16).astype(np.float32)


def gram_matrix(matrix: sparse.csr_matrix) -> Floats:
    """`matrix @ matrix.T`. Common features go through dense multiplication, which is far faster for them."""
    columns = matrix.tocsc()
    is_common = np.diff(columns.indptr) > _DENSE_SHARE * matrix.shape[0]
    rare, common = columns[:, ~is_common], columns[:, is_common]
    gram: Floats = (rare.tocsr() @ rare.T).toarray()
    for first in range(0, common.shape[1], _DENSE_COLUMNS):
        dense = common[:, first : first + _DENSE_COLUMNS].toarray()
        gram += dense @ dense.T
    return gram
