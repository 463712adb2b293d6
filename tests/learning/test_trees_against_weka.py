"""C4.5 and LADTree beside Weka's J48 and LADTree, trained and tested on the same tables."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from sklearn import datasets

from whowrote.learning.learners.trees.c45 import fit_c45
from whowrote.learning.learners.trees.ladtree import fit_ladtree

WEKA = Path("/usr/share/java/weka.jar")

pytestmark = pytest.mark.skipif(not WEKA.exists() and not os.environ.get("CI"), reason="needs Debian's weka package")


def word_rates():
    rng = np.random.default_rng(0)
    truth, lengths = rng.integers(4, size=800), rng.integers(40, 200, size=(800, 1))
    habits = rng.lognormal(0, 0.5, (4, 40)) * 0.06 / np.arange(1, 41)
    return rng.poisson(habits[truth] * lengths) / lengths * 100, truth


TABLES = {
    "word rates": word_rates,
    "signed": lambda: datasets.make_classification(800, 12, n_informative=6, n_classes=3, flip_y=0.1, random_state=0),
    "cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": lambda: tuple(part[:700] for part in datasets.load_digits(return_X_y=True)),
}
LEARNERS = {
    "C4.5": (fit_c45, {}, ["J48"]),
    "C4.5, pruned hard": (fit_c45, {"min_leaf": 5, "confidence": 0.05}, ["J48", "-M", "5", "-C", "0.05"]),
    "LADTree": (fit_ladtree, {}, ["LADTree", "-B", "10"]),
}


def write_arff(path, table, truth, classes):
    header = [f"@attribute c{column} numeric" for column in range(table.shape[1])]
    labels = ",".join(map(str, range(classes)))
    rows = [",".join(map(repr, [*row, label])) for row, label in zip(table.tolist(), truth.tolist(), strict=True)]
    path.write_text("\n".join(["@relation table", *header, f"@attribute label {{{labels}}}", "@data", *rows]))
    return path


def weka_predictions(arguments, train, test):
    learner, *options = arguments
    java = ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", WEKA, f"weka.classifiers.trees.{learner}"]
    command = [*java, *options, "-t", train, "-T", test, "-p", "0"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    # A prediction's line is: row, actual, predicted (both as number:name), probability.
    return np.array([int(line.split()[2].split(":")[1]) for line in printed.splitlines() if line.count(":") == 2])


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("name", TABLES)
def test_predictions_match_wekas(name, learner, tmp_path):
    table, truth = TABLES[name]()
    table, classes = table.astype(np.float32), int(truth.max()) + 1
    train, test = np.array_split(np.random.default_rng(0).permutation(len(table)), 2)
    fit, options, arguments = LEARNERS[learner]

    ours = fit(table[train], truth[train], np.ones(len(train)), classes, **options).scores(table[test]).argmax(axis=1)
    theirs = weka_predictions(
        arguments,
        write_arff(tmp_path / "train.arff", table[train], truth[train], classes),
        write_arff(tmp_path / "test.arff", table[test], truth[test], classes),
    )

    assert np.mean(ours == truth[test]) == pytest.approx(np.mean(theirs == truth[test]), abs=0.02)
    assert np.mean(ours == theirs) >= 0.98
