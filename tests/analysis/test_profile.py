import textwrap
import unicodedata

import pytest

from tests.samples import FOREIGN, LETTER, LOG, NOVEL, SOURCE_CODE, SPANISH
from whowrote.settings import Settings
from whowrote.text.text import Text
from whowrote.wiring import open_registry


def reasons(result):
    return {trait: prediction["reason"] for trait, prediction in result["predictions"].items()}


def answered(result):
    predictions = [p for p in result["predictions"].values() if p["status"] == "ok"]
    assert predictions
    return predictions


def test_modern_english(profile):
    result = profile(LETTER)
    assert (result["language"], result["register"]) == ("en", "modern")
    assert reasons(result) == {"author": "no_model", "nationality": None, "gender": None, "age": None}
    assert result["predictions"]["nationality"]["label"] == "GB"
    assert "whowrote train" in result["predictions"]["author"]["detail"]


@pytest.mark.parametrize(
    ("country", "ending"),
    [
        ("ES", "Si venís vosotros también, cogemos el coche y os llevo, que el pueblo mola un montón, ¿vale?"),
        ("AR", "Che, si vos querés, venite acá con los pibes y laburamos un rato, dale."),
    ],
    ids=["ES", "AR"],
)
def test_modern_spanish(profile, country, ending):
    result = profile(f"{SPANISH} {ending}")
    assert (result["language"], result["register"]) == ("es", "modern")
    assert reasons(result) == {"author": "no_model", "nationality": None, "gender": None, "age": "no_model"}
    assert result["predictions"]["gender"]["label"] == "female"
    assert result["predictions"]["nationality"]["label"] == country


def test_a_pastiche_is_literary_and_by_no_known_novelist(profile):
    result = profile(NOVEL)
    author = result["predictions"]["author"]
    assert result["register"] == "literary"
    assert len(author["probabilities"]) == 17
    assert max(author["probabilities"].values()) * (1 - author["none_probability"]) < 0.8


@pytest.mark.parametrize(
    "text",
    [
        "Dear Madam, It has come to my attention that the hedge between our gardens has been cut down without my "
        "consent. I should be grateful if you would tell me by whose order this was done.",
        "You have been warned once already. If the money is not left where we told you by noon on Friday, you will be "
        "sorry. Do not go to the police, for we shall know of it at once, and your family will suffer.",
        "Ya se le ha advertido una vez. Si el dinero no está donde le dijimos antes del viernes, lo lamentará. No "
        "acuda a la policía, porque lo sabremos enseguida y su familia pagará las consecuencias.",
    ],
)
def test_a_formal_letter_is_not_taken_for_a_novel(profile, text):
    assert profile(text)["register"] == "modern"


def test_sixty_words_of_a_novel_are_literary(profile):
    assert profile(" ".join(NOVEL.split()[:60]))["register"] == "literary"


def test_the_caller_sets_language_register_traits_and_models(profile):
    result = profile(FOREIGN["pt"], language="es", register="literary", traits=["nationality"])
    assert [p["model"]["name"] for p in result["predictions"].values()] == ["nationality-es-literary-svm"]
    chosen = profile(LETTER, models={"gender": "gender-en-literary-svm"})["predictions"]["gender"]
    assert chosen["model"]["name"] == "gender-en-literary-svm"
    assert reasons(profile(SPANISH, models={"age": "age-en-modern-svm"}))["age"] == "unsupported_language"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "too_short"),
        ("Only four words here.", "too_short"),
        ("!" * 5000, "too_short"),
        ("a" * 5000, "too_short"),
        *((text, "unsupported_language") for text in FOREIGN.values()),
        (SOURCE_CODE, "out_of_domain"),
        (LOG, "out_of_domain"),
        ("buffalo " * 500, "out_of_domain"),
        (" ".join(str(n * n) + "," for n in range(300)), "out_of_domain"),
    ],
    ids=lambda value: value[:12],
)
def test_abstentions(profile, text, reason):
    for prediction in profile(text)["predictions"].values():
        assert (prediction["status"], prediction["reason"], prediction["label"]) == ("abstained", reason, None)
        assert prediction["detail"]


@pytest.mark.parametrize("text", [LETTER, SPANISH, NOVEL])
def test_the_way_a_text_was_saved_changes_no_figure(profile, text):
    resaved = textwrap.fill(text, 40).replace("\n", "\r\n").replace("'", "’").replace(", ", ",\u00a0")
    resaved = "\ufeff" + unicodedata.normalize("NFD", resaved)
    plain, other = (profile(t, top_features=0)["predictions"] for t in (text, f"{resaved}\n" * 20))
    assert other == plain


@pytest.mark.parametrize("text", [LETTER, SPANISH, NOVEL])
def test_the_explanation_is_the_computation(profile, text):
    for prediction in answered(profile(text)):
        features, model = prediction["features"], open_registry(Settings()).get(prediction["model"]["name"])
        genres = model.adaptation and model.adaptation.detector.shares(Text(text))
        scores = model.classify(model.extractor.extract(Text(text)), genres).evidence
        every = scores.terms(model.labels.index(prediction["label"])).contributions.tolist()
        assert prediction["base"] + sum(every) == pytest.approx(prediction["score"], abs=1e-5)
        listed = [f["contribution"] for f in features]
        assert set(listed) <= set(every)
        assert prediction["rest"] == pytest.approx(sum(every) - sum(listed), abs=1e-5)
        assert [f["contribution"] for f in features] == pytest.approx([f["value"] * f["weight"] for f in features])
        assert len(features) == 10
        assert {f["contribution"] > 0 for f in features} == {True, False}
        assert prediction["label"] == max(prediction["probabilities"], key=prediction["probabilities"].get)
        assert sum(prediction["probabilities"].values()) == pytest.approx(1)


def test_spans_index_the_text_as_sent(profile):
    sent = "\ufeff😀😀  " + unicodedata.normalize("NFD", LETTER).replace(" ", " \r\n").replace("'", "’")

    def bare(string):
        return "".join(unicodedata.normalize("NFC", string).replace("’", "'").lower().split())

    for prediction in answered(profile(sent, top_features=40)):
        for feature in prediction["features"]:
            assert 1 <= len(feature["spans"]) <= 20
            marked = {"British spelling": "colour"}.get(feature["feature"], feature["feature"])
            assert {bare(sent[start:end]) for start, end in feature["spans"]} == {bare(marked)}


def test_fragments_of_one_word_do_not_fill_the_list(profile):
    start = LETTER.index("whilst")
    features = profile(LETTER)["predictions"]["nationality"]["features"]
    inside = [f for f in features if all(a < start + 6 and b > start for a, b in f["spans"])]
    assert len(inside) == 1


def test_pieces_pool_in_any_order_and_spans_name_them(profile):
    pieces = LETTER.split(". ")
    forward, backward = (profile(texts=p)["predictions"]["gender"] for p in (pieces, pieces[::-1]))
    assert forward["probabilities"] == backward["probabilities"]
    words = [f for f in backward["features"] if f["family"] == "word" and " " not in f["feature"]]
    assert words
    for feature in words:
        assert {pieces[::-1][i][start:end].lower() for start, end, i in feature["spans"]} == {feature["feature"]}


def test_priors_follow_bayes_rule(profile):
    def odds(female, male):
        result = profile(LETTER, priors={"gender": {"female": female, "male": male}})
        probabilities = result["predictions"]["gender"]["probabilities"]
        return probabilities["male"] / probabilities["female"]

    assert odds(1, 9) == pytest.approx(9 * odds(0.5, 0.5))
    assert odds(1e308, 0) == 0


def test_batch_predict_and_cache_give_the_same_answer(client, profile):
    alone = profile(LETTER, cache=False)
    documents = [{"id": "other", "text": SPANISH}, {"id": 7, "text": LETTER}]
    assert client.post("/v1/profile/batch", json={"documents": documents}).json["results"][1] == alone | {"id": 7}
    age = alone["predictions"]["age"]
    path = "/v1/models/{name}@{version}/predict".format(**age["model"])
    assert client.post(path, json={"documents": documents}).json["results"][1] == age | {"id": 7}


@pytest.mark.parametrize("method", ["tree", "rd"])
@pytest.mark.parametrize("text", [LETTER, SPANISH, NOVEL])
def test_the_method_chooses_the_sibling(profile, text, method):
    for prediction in answered(profile(text, method=method)):
        assert prediction["model"]["name"].endswith(f"-{method}")
        assert prediction["features"]
        assert bool(prediction["path"]) == (method == "tree")
