"""The bundled models, through HTTP with defaults, on the kinds of text that people paste."""

from pathlib import Path

import pytest

from tests.analysis import everyday
from tests.analysis.everyday import MACHINE, MAILS, NEWS
from tests.samples import LETTER, NOVEL, SPANISH

METHODS = ["svm", "tree", "rd"]
LICENCES = [Path(__file__).parents[2] / "LICENSE", *sorted(Path("/usr/share/common-licenses").glob("*[0-9]"))]
DUBLIN = "I will be in Dublin on Thursday, at the Dublin office."


def first_words(text, count):
    return " ".join(text.split()[:count])


@pytest.mark.parametrize(
    ("text", "genre"),
    [
        (MAILS[0], "work-email"),
        (everyday.REVIEW, "company-review"),
        (everyday.QUESTION, "mailing-list"),
        (everyday.DIARY, "blog"),
        (NEWS, "news"),
        (everyday.FICTION[0], "fiction"),
        (everyday.STATEMENT, "statement"),
        (NOVEL, "novel"),
        ("Too short.", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_genre_is_named(profile, text, genre):
    assert profile(text)["genre"] == genre


def test_a_stated_register_does_not_make_a_mail_a_novel(profile):
    assert profile(MAILS[0], register="literary")["genre"] == "work-email"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("path", LICENCES, ids=lambda path: path.name)
def test_a_software_licence_has_no_firm_gender(profile, path, method):
    gender = profile(path.read_text("utf-8"), traits=["gender"], method=method)["predictions"]["gender"]
    assert max(gender["probabilities"].values(), default=0) < 0.8


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("trait", ["gender", "age"])
def test_news_does_not_show_gender_or_age(profile, trait, method):
    prediction = profile(NEWS, method=method)["predictions"][trait]
    assert (prediction["status"], prediction["reason"], prediction["label"]) == ("abstained", "out_of_domain", None)
    assert f"news reports, in which the model has no validated signal of {trait}" in prediction["detail"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("mail", MAILS, ids=range(len(MAILS)))
def test_a_trip_to_dublin_does_not_make_a_writer_irish(profile, mail, method):
    before, after = (profile(text, method=method)["predictions"]["nationality"] for text in (mail, f"{mail} {DUBLIN}"))
    assert after["label"] != "IE" or before["label"] == "IE"
    assert after["probabilities"]["IE"] < before["probabilities"]["IE"] + 0.05


@pytest.mark.parametrize("mail", MAILS, ids=range(len(MAILS)))
def test_work_mail_is_not_put_down_to_a_child(profile, mail):
    assert profile(mail)["predictions"]["age"]["label"] in {"18-24", "25-34", "35-49", "50+"}


def test_spelling_tells_britain_from_america(profile):
    def odds(spellings):
        ending = "The {} asked us to {} the {} of the {} first.".format(*spellings.split())
        probabilities = profile(f"{MAILS[3]} {ending}")["predictions"]["nationality"]["probabilities"]
        return probabilities["GB"] / probabilities["US"]

    assert odds("centre finalise colour catalogue") > 1 > odds("center finalize color catalog")


@pytest.mark.parametrize("text", [*everyday.FICTION, everyday.STATEMENT], ids=lambda text: text[:12])
def test_narrative_of_today_does_not_go_to_the_models_of_old_novels(profile, text):
    result = profile(text)
    assert result["register"] == "modern"
    assert result["predictions"]["gender"]["model"]["name"] == "gender-en-modern-svm"


def test_the_validation_is_the_cards_for_the_texts_genre_and_length(client, profile):
    prediction = profile(MAILS[0])["predictions"]["gender"]
    applied, card = prediction["validation"], client.get(f"/v1/models/{prediction['model']['name']}").json
    assert (applied["genre"], applied["words"], applied["baseline"]) == ("work-email", 50, 0.5)
    [row] = [s for s in card["validation"]["scores"] if (s["genre"], s["words"]) == ("work-email", 50)]
    assert (applied["accuracy"], applied["texts"]) == (row["accuracy"], row["texts"])
    assert not any("not validated" in warning for warning in prediction["warnings"])


def test_a_genre_without_labels_gets_the_validation_of_new_genres_and_a_warning(profile):
    prediction = profile(everyday.STATEMENT)["predictions"]["gender"]
    assert prediction["validation"]["genre"] == "unseen"
    assert any("not validated on this kind of writing" in warning for warning in prediction["warnings"])
    assert max(prediction["probabilities"].values()) < 0.8


def machine_warnings(result):
    return [any("may describe nobody" in w for w in p["warnings"]) for p in result["predictions"].values()]


def test_a_language_models_essay_is_flagged_on_every_prediction(profile):
    result = profile(MACHINE)
    assert (result["machine_written"], machine_warnings(result)) == (True, [True] * 4)


def test_a_text_in_a_persons_manner_is_not_flagged(profile):
    result = profile(texts=[LETTER, everyday.DIARY])
    assert (result["machine_written"], machine_warnings(result)) == (False, [False] * 4)


def test_the_check_for_machines_begins_at_150_words(profile):
    results = [profile(first_words(MACHINE, count), traits=["gender"]) for count in range(145, 154)]
    checked = {result["words"]: result["machine_written"] is not None for result in results}
    assert (checked[149], checked[150]) == (False, True)


@pytest.mark.parametrize(
    "request_",
    [{"texts": [SPANISH, everyday.SPANISH_ESSAY]}, {"text": MACHINE, "register": "literary"}],
    ids=["Spanish", "literary"],
)
def test_only_modern_english_is_checked_for_machines(profile, request_):
    result = profile(**request_)
    assert result["words"] >= 150
    assert (result["machine_written"], machine_warnings(result)) == (None, [False] * 4)


def test_a_learner_is_given_no_country_and_a_briton_is_given_one(profile):
    learner, briton = (profile(text)["predictions"]["nationality"] for text in (everyday.LEARNER, LETTER))
    assert (learner["reason"], learner["label"], briton["label"]) == ("other_nationality", None, "GB")
    assert briton["none_probability"] < 0.2 < 0.5 < learner["none_probability"]
    assert sum(learner["probabilities"].values()) == pytest.approx(1)


@pytest.mark.parametrize("text", [LETTER, SPANISH], ids=["en", "es"])
@pytest.mark.parametrize("method", METHODS)
def test_only_nationality_allows_for_none_of_the_labels(profile, text, method):
    predictions = profile(text, method=method)["predictions"]
    assert 0 < predictions["nationality"]["none_probability"] < 1
    assert predictions["gender"]["none_probability"] is None
