"""Ashraf, Iqbal and Nawab: the 56 measures by three tree learners, trained on tweets and tested across genres."""

import numpy as np

from benchmarks.comparison import cross_validate, train_and_test
from benchmarks.papers.common import WHOLE_TEXT, counted, recipe, table
from models.corpora import load

MEASURES = {"form": "raw", "families": [{"family": "stylometric_raw"}], "segment_words": WHOLE_TEXT}
LEARNERS = {"C4.5": "c45", "Random forest": "forest", "LADTree": "ladtree"}
TEST_AUTHORS = 500


def scores(gender, age):
    right = [np.array(result.truth) == np.array(result.answers) for result in (gender, age)]
    return f"{gender.accuracy:.3f} / {age.accuracy:.3f} / {(right[0] & right[1]).mean():.3f}"


def report():
    tweets = load("pan15-en")
    # The tweets have no writers under 18.
    others = [
        [d for d in load(name) if d.keys["age"] != "13-17"][:TEST_AUTHORS] for name in ("pan14-reviews-en", "blogs")
    ]
    rows = []
    for features, learners in ((MEASURES, LEARNERS), ({}, {"Our default recipe": "svm"})):
        training = counted(tweets, features)
        tests = [counted(documents, features, training.extractor) for documents in others]
        for name, kind in learners.items():
            recipes = [recipe(target, learner={"kind": kind}) for target in ("gender", "age")]
            results = [[cross_validate(each, training) for each in recipes]]
            results += [[train_and_test(each, training, test) for each in recipes] for test in tests]
            rows.append([name, *(scores(*pair) for pair in results)])
    rows.append(["Majority baseline", *(f"{g.majority_baseline:.3f} / {a.majority_baseline:.3f}" for g, a in results)])
    return (
        f"Gender / age / both right. {len(tweets)} tweeters in ten folds, and {TEST_AUTHORS} adults a test genre.\n\n"
        + table(["Learner", "Tweets", "Reviews", "Blogs"], rows)
    )
