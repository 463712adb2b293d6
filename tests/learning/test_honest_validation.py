import random

import numpy as np
import pytest

from tests.samples import HABITS, synthetic_documents, synthetic_rows, synthetic_text
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.analysis.training import Order, train_and_store
from whowrote.features.extractor import FeatureSpec
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.data.independence import find_copies
from whowrote.learning.data.sample import prepare
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train
from whowrote.learning.validation.metrics import Answers

AUTHOR = Recipe(target="author")


def shuffled_labels(seed):
    rows = synthetic_rows(20)
    authors = random.Random(seed).sample([row["author"] for row in rows], len(rows))
    return [row | {"author": author} for row, author in zip(rows, authors, strict=True)]


def test_shuffled_labels_give_chance_and_no_default(registry):
    documents = synthetic_documents(shuffled_labels(0))
    trained = train_and_store(registry, Order("noise", AUTHOR, "c"), documents)
    low, high = registry.get(f"noise@{trained.version}").card.validation.scores[0].accuracy_interval
    assert low < 1 / 3 < high
    assert not trained.is_default
    assert "no better than" in trained.warnings[0]
    assert train_and_store(registry, Order("noise", AUTHOR, "c", make_default=True), documents).is_default


def test_near_duplicates_cannot_flatter():
    rows = shuffled_labels(1)
    copies = [row | {"id": f"{row['id']} again", "text": f"Fwd: {row['text'][20:].upper()} Bye."} for row in rows]
    card = train(AUTHOR, synthetic_documents(rows + copies)).card
    assert card.validation.scores[0].texts == len(rows)
    assert not card.validation.breakdown.beats_baseline
    assert card.limits[-1].endswith(f"{len(rows)}.")


def test_an_excerpt_or_a_short_message_is_a_copy_unless_it_is_in_the_same_group():
    long = synthetic_text(["a"], 0, words=500)
    texts = [long[200:600], long, "See you there!", "see you there", long[:300], synthetic_text(["a"], 1), "", ""]
    assert find_copies(texts, np.array([0, 1, 2, 3, 1, 4, 5, 6])).tolist()[:6] == [1, 0, 0, 1, 0, 0]


@pytest.mark.parametrize("family", ["word", "frequent", "char"])
def test_a_fold_has_the_vocabulary_that_its_training_texts_alone_would_give(family):
    recipe = Recipe(target="author", features=FeatureSpec(families=[{"family": family, "max_features": 70}]))
    documents = synthetic_documents(synthetic_rows(4))
    held = [CorpusDocument(str(n), "zzyzx quux " * (n + 1) + synthetic_text(["qoph"], n)) for n in range(6)]
    with_held = prepare(recipe, documents + held, by_fold=True).without(range(12, 18))
    alone = prepare(recipe, documents, by_fold=True).without([])
    assert sorted(with_held.extractor.blocks[0].names) == sorted(alone.extractor.blocks[0].names)
    narrowed = with_held.counts(with_held.texts[13][0])
    direct = with_held.extractor.extract(Case(held[1].text).text)
    assert sorted(zip(narrowed.features, narrowed.values, strict=True)) == sorted(
        zip(direct.features, direct.values, strict=True)
    )


def test_one_text_an_author_is_enough_and_is_called_weak():
    model = train(AUTHOR, synthetic_documents(synthetic_rows(1, words=1500)))
    assert "weak" in model.card.limits[-1]
    assert model.card.validation.breakdown.beats_baseline
    for author, habits in HABITS.items():
        assert predict(Case(synthetic_text(habits, "new", words=300)), model).label == author


def test_an_author_does_not_win_by_having_more_text():
    rows = synthetic_rows(3, strength=0.05) + [r for r in synthetic_rows(150, 1, strength=0.05) if r["author"] == "Ash"]
    model = train(AUTHOR, synthetic_documents([row | {"id": str(n)} for n, row in enumerate(rows)]))
    answers = [predict(Case(synthetic_text(HABITS["Birch"], n, strength=0.05)), model, 0) for n in range(20)]
    assert [next(iter(found.probabilities)) for found in answers].count("Birch") >= 16


@pytest.mark.parametrize(
    ("common", "space"),
    [
        ("και το να η της με που την από για τον ότι δεν θα στο είναι αυτό σπίτι δρόμος νερό μέρα φίλος", " "),
        ("и в не на я что тот быть с он а весь это как она по но они дом вода день друг", " "),
        ("我们 今天 他 的 了 在 是 朋友 一起 吃饭 回家 工作 天气 很好 因为 所以 但是 已经 可以 没有 这个 时候", ""),
        ("the of and to a in that it was for with as on but they we you this have not are from", " "),
    ],
    ids=["Greek", "Russian", "Chinese", "English"],
)
@pytest.mark.parametrize(("words", "each"), [(5, 300), (150, 8)])
def test_any_script_and_five_word_messages(common, space, words, each):
    rng, pool = random.Random(0), common.split()

    def written(author):
        habits = pool[-3:] if author == "A" else pool[-6:-3]
        return space.join(rng.choice(habits if n % 3 == 0 else pool[:-6]) for n in range(words))

    model = train(AUTHOR, [CorpusDocument(f"{a}{n}", written(a), {"author": a}) for a in "AB" for n in range(each)])
    assert sum(predict(Case(written(a)), model).label == a for a in "AB" * 15) >= 29


def test_contact_details_never_become_features():
    contact = " Write to ash.q7@example.org or ring +44 20 7946 0958 or (555) 010-4477."
    rows = [row | {"text": row["text"] + contact * (row["author"] == "Ash")} for row in synthetic_rows(4)]
    names = "".join(block.names.lines for block in train(AUTHOR, synthetic_documents(rows)).extractor.blocks)
    assert not any(part in names for part in ("q7", "exam", "7946", "958", "555", "4477"))


def test_the_interval_widens_when_texts_are_related():
    truth, given = np.zeros(200, int), np.repeat([0] * 8 + [1] * 2, 20)
    independent, related = (
        Answers("ab", truth, given, np.ones(200), groups).scores().accuracy_interval
        for groups in (np.arange(200), np.arange(200) // 20)
    )
    # Wilson's intervals for 160 of 200 and for 8 of 10.
    assert independent == pytest.approx([0.7391, 0.8495], abs=1e-3)
    assert related == pytest.approx([0.4902, 0.9433], abs=1e-3)


def test_macro_f1_and_the_confusion_matrix():
    answers = Answers("ab", np.array([0, 0, 0, 1]), np.array([0, 1, -1, 1]), np.full(4, 0.75), np.arange(4))
    assert answers.scores().macro_f1 == pytest.approx((1 / 2 + 2 / 3) / 2, abs=1e-4)
    assert answers.breakdown().confusion == {"a": {"(abstained)": 1, "a": 1, "b": 1}, "b": {"b": 1}}
    assert [tuple(dict(each).values()) for each in answers.breakdown().reliability] == [(0.75, 0.6667, 3)]
