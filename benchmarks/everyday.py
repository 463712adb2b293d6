"""Profiles of mail, chat, reviews and forums through `/v1/profile`, by writers whom training and tuning never saw.

uv run python -m models.build --hold-out --out /tmp/held modern-svm genre register machine
uv run python -m benchmarks.everyday /tmp/held
"""

import sys
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import fmean

from sklearn.metrics import roc_auc_score

from models import corpora
from whowrote.analysis.registry import Registry
from whowrote.api.app import create_app
from whowrote.settings import Settings

MOST_WORDS, MOST_WRITERS, FIRM = 400, 700, 0.8
# No model learns from these, so each of their writers can be tested.
NEVER_TRAINED_ON = ("reuters-c50", "emails", "essays-personality")
FORUMS = ("rhelp-en", "startups-en", "gitter-en", "skytrax-en")
GENDERED = ("trustpilot", "enron-en", "pan14-reviews-en", "open-casino-en", "news-en", "open-worry-en")
SPANISH = ("parlamint-es", "cows-es")
ADULTS = ("trustpilot", "pan14-reviews-en", "open-casino-en", "open-worry-en", "startups-en", "enron-en")
OTHERS = ("amazon-en", "blogs", "pan17-en", "native-language", "rhelp-es", "muchocine-es", "hispablogs-es")
DUBLIN = " I will be in Dublin on Thursday, at the Dublin office."
LICENCES = Path("/usr/share/common-licenses")


class Bench:
    def __init__(self, folder):
        self._client = create_app(Settings(), Registry(own=folder / "none", bundled=folder)).test_client()
        self.profiles = cache(self._profiles)

    def ask(self, text):
        answer = self._client.post("/v1/profile", json={"text": text, "top_features": 0}).json
        return answer | answer["predictions"]

    def _profiles(self, corpus):
        """Each held-out writer's labels, with the profile of their texts pooled."""
        pools = 8 if corpus in NEVER_TRAINED_ON else 1
        documents = corpora.pooled(held_out(corpus), MOST_WORDS, pools)[:MOST_WRITERS]
        return [(d.keys, self.ask(" ".join(d.text.split(" ")[:MOST_WORDS]))) for d in documents]

    def cases(self, corpus, trait):
        return [(keys[trait], found[trait]) for keys, found in self.profiles(corpus) if trait in keys]

    def gender(self):
        heading(
            "Corpus",
            "Writers",
            "Balanced accuracy",
            "Women right",
            "Men right",
            "Women firmly male",
            "Men firmly female",
            "Abstained",
        )
        for corpus in (*GENDERED, *SPANISH):
            cases = self.cases(corpus, "gender")
            right = recalls(cases)
            wrong = (fmean(is_firm(p) and p["label"] != y for y, p in cases if y == own) for own in ("female", "male"))
            row(
                corpus,
                len(cases),
                fmean(right.values()),
                *right.values(),
                *wrong,
                fmean(not p["label"] for _, p in cases),
            )
        firm = fmean(is_firm(found["gender"]) for _, found in self.profiles("reuters-c50"))
        print(f"\nReuters reporters given a firm gender: {firm:.3f}")
        found = [self.ask(path.read_text())["gender"] for path in LICENCES.glob("*") if not path.is_symlink()]
        print(
            f"Of {len(found)} licences, given a gender: {sum(bool(p['label']) for p in found)}, "
            f"and firmly: {sum(map(is_firm, found))}"
        )

    def age(self):
        heading("Corpus", "Writers", "Called 13-17", "Balanced accuracy", *corpora.AGE_BANDS[1:])
        for corpus in (*ADULTS, "emails", "essays-personality"):
            found = [each["age"] for keys, each in self.profiles(corpus) if keys.get("age") != "13-17"]
            right = recalls([(y, p) for y, p in self.cases(corpus, "age") if y != "13-17"])
            figures = [fmean(right.values()), *right.values()] if right else [""] * 5
            row(corpus, len(found), fmean(p["label"] == "13-17" for p in found), *figures)

    def nationality(self):
        heading(
            "Corpus",
            "US and GB writers",
            "Balanced accuracy",
            "GB right",
            "US right",
            "Given no country",
            "Outsiders",
            "AUC",
            "Given no country",
        )
        for corpus in (*FORUMS, "open-worry-en"):
            cases = self.cases(corpus, "nationality")
            two = [(y, p) for y, p in cases if y in ("GB", "US")]
            right = recalls(
                [(y, {"label": next((c for c in p["probabilities"] if c in ("GB", "US")), None)}) for y, p in two]
            )
            is_outsider = [y not in corpora.COUNTRIES["en"] for y, _ in cases]
            auc = roc_auc_score(is_outsider, [p["none_probability"] or 0 for _, p in cases])
            silent = fmean(not p["label"] for (_, p), flag in zip(cases, is_outsider, strict=True) if flag)
            figures = fmean(right.values()), right["GB"], right.get("US", ""), fmean(not p["label"] for _, p in two)
            row(corpus, len(two), *figures, sum(is_outsider), auc, silent)
        learners = [found["nationality"] for _, found in self.profiles("native-language")]
        print(
            f"\nOf {len(learners)} learners' scripts, given no country: {fmean(not p['label'] for p in learners):.3f}"
        )
        mails = [" ".join(words[:60]) for d in held_out("enron-en") if len(words := d.text.split()) >= 60]
        irish = [[self.ask(mail + more)["nationality"]["label"] == "IE" for more in ("", DUBLIN)] for mail in mails]
        print(f"Of {len(mails)} mails, turned Irish: {fmean(after > before for before, after in irish):.3f}")

    def genres(self):
        heading("Corpus", "Commonest genres", "Texts of 150 words", "Flagged as a machine's")
        for corpus in dict.fromkeys((*GENDERED, *FORUMS, *ADULTS, *NEVER_TRAINED_ON, *SPANISH, *OTHERS)):
            found = [each for _, each in self.profiles(corpus)]
            genres = Counter(each["genre"] or "none" for each in found).most_common(3)
            flags = [each["machine_written"] for each in found if each["machine_written"] is not None]
            row(
                corpus,
                ", ".join(f"{genre} {n / len(found):.2f}" for genre, n in genres),
                len(flags),
                fmean(flags) if flags else "",
            )
        flagged = {}
        for document in held_out("llm-en"):
            if (flag := self.ask(document.text)["machine_written"]) is not None:
                flagged.setdefault(f"llm-en, {document.keys['writer']}, {document.genre}", []).append(flag)
        for name, flags in sorted(flagged.items()):
            row(name, "", len(flags), fmean(flags))


def held_out(corpus):
    documents = corpora.load(corpus, "es" if corpus.endswith("-es") else "en")
    return documents if corpus in NEVER_TRAINED_ON else corpora.hold_out(documents, by_work=False)[1]


def is_firm(prediction):
    label = prediction["label"]
    return bool(label) and prediction["probabilities"][label] * (1 - (prediction["none_probability"] or 0)) >= FIRM


def recalls(cases):
    """By label. An abstention is wrong."""
    return {label: fmean(p["label"] == y for y, p in cases if y == label) for label in sorted({y for y, _ in cases})}


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]))
    bench.gender()
    bench.age()
    bench.nationality()
    bench.genres()
