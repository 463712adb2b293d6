import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.samples import HABITS, synthetic_documents, synthetic_rows, synthetic_text
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.errors import InvalidInputError
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.data.independence import assign_folds
from whowrote.learning.recipe import GenreSpec, LearnerSpec, Recipe
from whowrote.learning.training import train


def answer(model, text):
    return predict(Case(text, language=model.languages[0]), model)


@pytest.mark.parametrize(
    "options", [{}, {"ratio_power": 1, "balance": True}, {"topics": 5}, {"loss": "squared_hinge", "stack": True}]
)
def test_every_option_learns_and_survives_storage(options, registry):
    model = train(
        Recipe(target="author", folds=3, learner=LearnerSpec(**options)), synthetic_documents(synthetic_rows())
    )
    stored = registry.save("trees", model)
    for author, habits in HABITS.items():
        text = synthetic_text(habits, "new", words=300)
        prediction = answer(stored, text)
        assert prediction.label == author
        assert prediction.model_dump(exclude={"model"}) == answer(model, text).model_dump(exclude={"model"})


def test_validation_cannot_learn_a_trait_by_recognising_the_author():
    rows = [
        {
            "id": f"{n}-{d}",
            "author": str(n),
            "hand": "LR"[n % 2],
            "text": synthetic_text([f"tic{chr(97 + n)}"], 99 * n + d),
        }
        for n in range(24)
        for d in range(5)
    ]
    honest, leaky = (
        train(Recipe(target="hand", group_by=key), synthetic_documents(rows)).card.validation.scores[0]
        for key in (None, "id")
    )
    assert honest.majority_baseline == 0.5
    assert honest.accuracy < 0.65 < 0.9 < leaky.accuracy


def test_strangers_teach_a_model_to_decline():
    strangers = [
        CorpusDocument(str(n), synthetic_text([f"tic{chr(97 + n)}"], n), {"author": f"other {n}"}, stranger=True)
        for n in range(24)
    ]
    model = train(Recipe(target="author", folds=3), synthetic_documents(synthetic_rows()) + strangers)
    assert model.labels == list(HABITS)
    assert answer(model, synthetic_text(HABITS["Ash"], "new")).label == "Ash"
    declined = answer(model, synthetic_text(["the"], "new"))
    assert (declined.reason, declined.label) == ("unknown_author", None)
    assert declined.none_probability > 0.5
    assert sum(declined.probabilities.values()) == pytest.approx(1)


def test_confidence_falls_outside_the_main_genre(registry):
    def written(author, genre, seed):
        return synthetic_text(HABITS[author] + [f"{genre}ish"] * 3, seed, strength=0.15)

    rows = [
        {"id": f"{a}{n}", "author": a, "genre": "note", "text": written(a, "note", f"{a}{n}")}
        for a in HABITS
        for n in range(12)
    ]
    rows += [{"id": f"x{n}", "genre": "essay", "text": written("Ash", "essay", n)} for n in range(20)]
    full, halved = (
        registry.save(
            name,
            train(
                Recipe(target="author", folds=3, genre=GenreSpec(main="note", transfer=t)), synthetic_documents(rows)
            ),
        )
        for name, t in (("full", 1), ("halved", 0.5))
    )
    note, essay = (written("Ash", genre, "new") for genre in ("note", "essay"))
    loss = {t: answer(full, t).probabilities["Ash"] - answer(halved, t).probabilities["Ash"] for t in (note, essay)}
    assert loss[essay] > 3 * loss[note] >= 0


def test_a_long_text_is_judged_on_all_of_it(small_model):
    opening = synthetic_text(HABITS["Ash"], 1, words=3000)
    assert answer(small_model, opening).label == "Ash"
    assert answer(small_model, f"{opening} {synthetic_text(HABITS['Cedar'], 2, words=20_000)}").label == "Cedar"


@pytest.mark.parametrize(
    ("target", "rows", "message"),
    [
        ("colour", synthetic_rows(2), "Its keys: author"),
        ("hand", [row | {"hand": row["author"]} for row in synthetic_rows(2)], "cannot be validated"),
        ("hand", [{"id": hand, "hand": hand, "text": "a b"} for hand in "LR"], "group by 'id'"),
        ("author", [{"id": a, "author": a, "text": ""} for a in "LR"], "Add more text"),
    ],
)
def test_an_unusable_corpus_is_refused_with_the_cause(target, rows, message):
    with pytest.raises(InvalidInputError, match=message):
        train(Recipe(target=target), synthetic_documents(rows))


@given(st.lists(st.integers(0, 30), min_size=1))
def test_folds_keep_groups_whole_and_spread_each_class(names):
    groups = np.unique(names, return_inverse=True)[1]
    truth = groups % 3
    folds = assign_folds(truth, groups, 4)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    for label in set(truth):
        assert len(set(folds[truth == label])) == min(4, len(set(groups[truth == label])))
