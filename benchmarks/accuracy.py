"""Accuracy and calibration through `/v1/profile`, on authors that training and tuning never saw.

uv run python -m models.build --hold-out --out /tmp/held
uv run python -m benchmarks.accuracy /tmp/held
"""

import sys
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
    "open-worry-en": ("gender", "age"),
}
AUTHOR_TASKS = {"English": ("novels-dickens", "novels-en"), "Spanish": ("novels-es",)}
REGISTER_CORPORA = ("novels-en", "novels-es", "reuters-c50", "emails", "hispablogs-es")
REGISTER_WORDS, REGISTER_TEXTS = (25, 50, 120, 300), 200
PASSAGES_A_WORK, FIRM = 8, 0.8


class Bench:
    def __init__(self, folder):
        self._client = create_app(Settings(), Registry(own=folder / "none", bundled=folder)).test_client()

    def ask(self, trait, text):
        body = {"text": text, "traits": [trait], "top_features": 0}
        return Prediction(**self._client.post("/v1/profile", json=body).json["predictions"][trait])

    def score(self, trait, cases):
        labels, texts = zip(*cases, strict=True)
        return answers_of(labels, [self.ask(trait, text) for text in texts]).scores()

    def traits(self):
        print("| Corpus | Trait | Texts | Baseline | Accuracy | ECE | At 300 words | ECE | At 50 | ECE |")
        for corpus, traits in TRAIT_TASKS.items():
            _, held = corpora.hold_out(corpora.load(corpus), by_work=False)
            for trait in traits:
                # The known novelists share a split by work with the author model.
                shares_split = (corpus, trait) == ("novels-en", "gender")
                cases = [(d.keys[trait], d.text) for d in held if trait in d.keys and d.stranger >= shares_split]
                whole = self.score(trait, cases)
                cells = [whole.majority_baseline, whole.accuracy, whole.calibration_error]
                for words in (300, 50):
                    short = self.score(trait, [(y, c) for y, text in cases for c in crops(text, words, 4)])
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

    def learners(self):
        _, held = corpora.hold_out(corpora.load("native-language"), by_work=False)
        firm = sum(max(self.ask("nationality", d.text).probabilities.values(), default=0) >= FIRM for d in held)
        print(f"\nLearners of English given a nationality at {FIRM} or more: {firm} of {len(held)}")


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]))
    bench.traits()
    bench.registers()
    bench.authors()
    bench.learners()
