"""Machine text by a generator, or of a genre, that training left out: `uv run python -m benchmarks.machine_text`."""

from dataclasses import replace
from statistics import fmean

from benchmarks.everyday import heading, row
from models import corpora, detectors
from models.build import BUNDLE, documents_of, recipe_of
from whowrote.analysis.profile.question import MACHINE_PROBABILITY, MACHINE_WORDS
from whowrote.learning.data.sample import prepare
from whowrote.learning.training import train_on
from whowrote.text.text import Text

# Of the people's writing outside llm-en, to keep each fit short.
ONE_IN = 3


def main():
    group = next(group for group in BUNDLE["groups"] if "machine-en" in group["models"])
    documents = detectors.machine_examples(documents_of(group, hold_out=True))
    documents = [d for n, d in enumerate(documents) if "generator" in d.keys or n % ONE_IN == 0]
    held = [
        d for d in corpora.hold_out(corpora.load("llm-en"), by_work=False)[1] if len(d.text.split()) >= MACHINE_WORDS
    ]
    recipe = recipe_of("machine-en").model_copy(update={"folds": 2})
    sample = prepare(recipe, documents)
    heading("Left out", "Machine texts", "Found")
    for key in ("generator", "genre"):
        names = sorted({d.keys[key] for d in held if d.keys["writer"] == "machine"})
        # Every third name, so that the run takes minutes.
        for name in names[::3] if key == "generator" else names[::2]:
            unlabelled = [
                replace(d, keys={k: v for k, v in d.keys.items() if k != "writer" or d.keys.get(key) != name})
                for d in sample.documents
            ]
            model = train_on(recipe, replace(sample, documents=unlabelled))
            texts = [Text(d.text) for d in held if d.keys["writer"] == "machine" and d.keys[key] == name]
            found = [model.classify(model.extractor.extract(text))[1][model.labels.index("machine")] for text in texts]
            row(f"{key} {name}", len(texts), fmean(p >= MACHINE_PROBABILITY for p in found))


if __name__ == "__main__":
    main()
