"""Folds that never split a group."""

import numpy as np

from whowrote.arrays import Ints


def assign_folds(truth: Ints, groups: Ints, folds: int) -> Ints:
    """Deal each class's groups round the folds in a fixed shuffled order. Groups are numbered from 0."""
    class_of_group = truth[np.unique(groups, return_index=True)[1]]
    shuffled = np.random.default_rng(0).permutation(len(class_of_group))
    fold_of_group = np.empty(len(class_of_group), np.intp)
    fold_of_group[np.lexsort((shuffled, class_of_group))] = np.arange(len(class_of_group)) % folds
    return fold_of_group[groups]
