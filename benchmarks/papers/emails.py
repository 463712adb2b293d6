"""Koppel and Schler: function words, tag pairs and errors, by SVM and C4.5, on 11 authors' email."""

from benchmarks.comparison import cross_validate, with_families
from benchmarks.papers.common import WHOLE_TEXT, counted, recipe, table
from models.corpora import load

FAMILIES = [{"family": "function"}, {"family": "pos", "shortest": 2, "longest": 2}, {"family": "errors"}]
SETS = {"Function words": ("function",), "POS pairs": ("pos",), "Both": ("function", "pos"), "Neither": ()}


def report():
    documents = [document for document in load("emails") if document.keys["in_paper_shape"] == "true"]
    sample = counted(documents, {"families": FAMILIES, "segment_words": WHOLE_TEXT})
    rows = []
    for name, families in SETS.items():
        rows.append([name])
        for learner in ({"kind": "svm", "loss": "squared_hinge", "c": 1}, {"kind": "c45", "max_columns": 5000}):
            for chosen in (families, (*families, "errors")):
                result = chosen and cross_validate(recipe("author", learner=learner), with_families(sample, *chosen))
                rows[-1].append(result.accuracy if result else "")
    return (
        f"{len(documents)} emails, ten folds by thread, majority baseline {result.majority_baseline:.3f}.\n\n"
        + table(["Features", "SVM", "SVM with errors", "C4.5", "C4.5 with errors"], rows)
    )
