"""Whether more families help an SVM on a genre it never saw: `uv run python -m benchmarks.families_across_genres`."""

from benchmarks.comparison import train_and_test, with_families
from benchmarks.papers.common import counted, recipe, table
from models.corpora import load

FAMILIES = [
    {"family": "word", "longest": 2},
    {"family": "char", "longest": 4, "max_features": 30_000},
    {"family": "pos", "longest": 3, "weight": 0.7},
    {"family": "errors", "weight": 0.3},
    {"family": "stylometric", "weight": 0.3},
]
LEARNER = {"loss": "squared_hinge", "c": 1, "ratio_power": 0.4}
TRAINING_BLOGS, TEST_AUTHORS = 2000, 1000

if __name__ == "__main__":
    features = {"families": FAMILIES, "segment_words": 2000}
    training = counted(load("blogs")[:TRAINING_BLOGS], features)
    documents = [d for name in ("pan14-reviews-en", "open-persuasion-en") for d in load(name)[:TEST_AUTHORS]]
    test = counted(documents, features, training.extractor)
    rows = []
    for added in ((), ("pos",), ("errors",), ("stylometric",), ("pos", "errors", "stylometric")):
        result = train_and_test(
            recipe("gender", learner=LEARNER), *(with_families(s, "word", "char", *added) for s in (training, test))
        )
        rows.append([", ".join(added) or "nothing", result.accuracy])
    print(f"Gender of {len(result.truth)} reviewers and chatters, majority baseline {result.majority_baseline:.3f}")
    print(table(["Added to words and characters", "Accuracy"], rows))
