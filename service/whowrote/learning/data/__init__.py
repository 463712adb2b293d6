"""A corpus as a learner needs it: labelled, counted, and grouped into independent folds."""
