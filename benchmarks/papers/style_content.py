"""Argamon and others: style features, content features and both, for four traits."""

from benchmarks.comparison import cross_validate, with_families
from benchmarks.papers.common import WHOLE_TEXT, counted, recipe, table
from models.corpora import load
from whowrote.features.extractor import PRESETS

TRAITS = {
    "blogs": ("gender", "age_group"),
    "native-language": ("native_language",),
    "essays-personality": ("neuroticism",),
}
MOST_AUTHORS, FEATURES_SHOWN, CONTENT_WORDS = 2000, 5, 10_000
LEARNER = {"loss": "squared_hinge", "c": 1}


def report():
    families = [spec.model_copy(update={"max_features": CONTENT_WORDS}) for spec in PRESETS["both"]]
    accuracies, markers = [], []
    for corpus, traits in TRAITS.items():
        sample = counted(load(corpus)[:MOST_AUTHORS], {"families": families, "segment_words": WHOLE_TEXT})
        samples = [with_families(sample, *(spec.family for spec in preset)) for preset in PRESETS.values()]
        for trait in traits:
            style, content, both = (cross_validate(recipe(trait, learner=LEARNER), each) for each in samples)
            accuracies.append(
                [trait, len(both.truth), both.majority_baseline, style.accuracy, content.accuracy, both.accuracy]
            )
            markers += [
                [
                    trait,
                    label,
                    *(", ".join(f"`{f}`" for f in r.stable_features[label][:FEATURES_SHOWN]) for r in (style, content)),
                ]
                for label in style.stable_features
            ]
    return "\n\n".join(
        [
            table(["Trait", "Authors", "Baseline", "Style", "Content", "Both"], accuracies),
            table(["Trait", "Class", "Style", "Content"], markers),
        ]
    )
