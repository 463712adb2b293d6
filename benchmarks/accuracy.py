"""Accuracy and calibration through `/v1/profile`, on authors that training and tuning never saw.

uv run python -m models.build --hold-out --out /tmp/held
uv run python -m benchmarks.accuracy /tmp/held
"""

import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from models import corpora
from models.corpora import crops
from whowrote.analysis.answers import Prediction
from whowrote.analysis.profile.evaluation import answers_of
from whowrote.analysis.registry import Registry
from whowrote.api.app import create_app
from whowrote.learning.data.corpus import STRANGER
from whowrote.settings import Settings

TRAIT_TASKS = {
    "pan17-en": ("gender", "nationality"),
    "pan17-es": ("gender", "nationality"),
    "blogs": ("gender", "age"),
    "hispablogs-es": ("nationality",),
    "novels-en": ("nationality", "gender"),
    "novels-es": ("nationality",),
}
AUTHOR_TASKS = {"English": ("novels-dickens", "novels-en"), "Spanish": ("novels-es",)}
REGISTER_CORPORA = ("novels-en", "novels-es", "reuters-c50", "emails", "hispablogs-es")
REGISTER_WORDS, REGISTER_TEXTS = (25, 50, 120, 300), 200
PASSAGES_A_WORK = 8


class Bench:
    def __init__(self, folder):
        self._client = create_app(Settings(), Registry(own=folder / "none", bundled=folder)).test_client()

    def ask(self, trait, text, priors=None):
        body = {"text": text, "traits": [trait], "top_features": 0, "priors": {trait: priors} if priors else {}}
        return Prediction(**self._client.post("/v1/profile", json=body).json["predictions"][trait])

    def score(self, trait, cases):
        labels, texts = zip(*cases, strict=True)
        return answers_of(labels, [self.ask(trait, text) for text in texts]).scores()

    def score_in_corpus(self, trait, cases, priors):
        """With the corpus's own shares of the labels, and the most probable label even where none is named."""
        labels, texts = zip(*cases, strict=True)
        answers = []
        for text in texts:
            found = self.ask(trait, text)
            if found.probabilities:
                found = self.ask(trait, text, {label: priors[label] + 1e-6 for label in found.probabilities})
            label = next(iter(found.probabilities), None)
            answers.append(found.model_copy(update={"label": label, "none_probability": None}))
        return answers_of(labels, answers).scores()

    def traits(self):
        print("| Corpus | Trait | Texts | Baseline | Accuracy | ECE | At 300 words | ECE | At 50 | ECE |")
        for corpus, traits in TRAIT_TASKS.items():
            kept, held = corpora.hold_out(corpora.load(corpus), by_work=False)
            for trait in traits:
                priors = Counter(d.keys.get(trait) for d in kept)
                # The known novelists share a split by work with the author model.
                shares_split = (corpus, trait) == ("novels-en", "gender")
                cases = [(d.keys[trait], d.text) for d in held if trait in d.keys and d.stranger >= shares_split]
                whole = self.score_in_corpus(trait, cases, priors)
                cells = [whole.majority_baseline, whole.accuracy, whole.calibration_error]
                for words in (300, 50):
                    cropped = [(label, crop) for label, text in cases for crop in crops(text, words, 1)]
                    short = self.score_in_corpus(trait, cropped, priors)
                    cells += [short.accuracy, short.calibration_error]
                print(f"| {corpus} | {trait} | {whole.texts} | {' | '.join(f'{c:.3f}' for c in cells)} |")

    def authors(self):
        print("\n| Language | Words | Known passages | Named | Strangers' | Declined | ECE |")
        for language, names in AUTHOR_TASKS.items():
            _, held = corpora.hold_out([d for name in names for d in corpora.load(name)], by_work=True)
            for words in (2000, 300, 50):
                known, strangers = (
                    [
                        (STRANGER if stranger else d.author, crop)
                        for d in held
                        if d.stranger == stranger
                        for crop in crops(d.text, words, PASSAGES_A_WORK)
                    ]
                    for stranger in (False, True)
                )
                named, declined = (self.score("author", side).accuracy for side in (known, strangers))
                print(
                    f"| {language} | {words} | {len(known)} | {named:.3f} | {len(strangers)} | {declined:.3f} "
                    f"| {self.score('author', known + strangers).calibration_error:.3f} |"
                )

    def is_literary(self, text):
        body = {"text": text, "traits": ["gender"], "top_features": 0}
        return self._client.post("/v1/profile", json=body).json["register"] == "literary"

    def registers(self):
        print("\n| Taken for literary |", " | ".join(f"{words} words" for words in REGISTER_WORDS), "|")
        for corpus in REGISTER_CORPORA:
            _, held = corpora.hold_out(corpora.load(corpus), by_work=False)
            texts = [d.text for d in held[:: max(1, len(held) // REGISTER_TEXTS)]]
            shares = (
                fmean(self.is_literary(crop) for text in texts for crop in crops(text, words, 3))
                for words in REGISTER_WORDS
            )
            print(f"| {corpus} |", " | ".join(f"{share:.3f}" for share in shares), "|")


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]))
    bench.traits()
    bench.registers()
    bench.authors()
