"""A profile with every kind of caution in it, whatever the bundled models would say."""

from whowrote.analysis.answers import Feature, Prediction, Profile, abstention
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.learning.card import AppliedValidation

OF_ALL, OF_TWO, OF_ONE = "It reads as a model's.", "The genre is new.", "=It rests on the topic."
TRACK_RECORD = "On 1,200 test texts of about 50 words (work emails), this model was right for 61%."
ELSEWHERE = "Another country or first language, with probability 70%"


def _answer(label, other, warnings):
    return Prediction(
        status="ok",
        label=label,
        probabilities={label: 0.8, other: 0.2},
        score=0.3,
        base=0,
        rest=0,
        features=[
            Feature("word", "garden", 1, 0.2, 0.2, [[0, 4]], kind="topic"),
            Feature("word", "whilst", 1, 0.1, 0.1, [[5, 9]], kind="style"),
        ],
        warnings=warnings,
        validation=AppliedValidation(genre="work-email", words=50, texts=1200, accuracy=0.61, baseline=0.5),
    )


PROFILE = Profile(
    language="en",
    register="modern",
    genre="work-email",
    machine_written=True,
    words=80,
    text_sha256="0" * 64,
    predictions={
        "author": abstention("no_model", "There is none.").model_copy(update={"warnings": [OF_ALL]}),
        "nationality": Prediction(
            status="abstained",
            reason="other_nationality",
            detail="See `probabilities`.",
            probabilities={"IE": 0.6, "GB": 0.4},
            none_probability=0.7,
            warnings=[OF_ALL],
        ),
        "gender": _answer("female", "male", [OF_ALL, OF_TWO, OF_ONE]),
        "age": _answer("25-34", "35-49", [OF_ALL, OF_TWO]),
    },
)


def always_answer(monkeypatch, profile=PROFILE):
    def stages(_):
        yield
        return profile

    monkeypatch.setattr(ProfileQuestion, "stager", lambda *_: stages)


def check_cautions(shown, country="Ireland"):
    """What every page for people must say of `PROFILE`."""
    shown = " ".join(shown.split())
    assert [shown.count(warning) for warning in (OF_ALL, OF_TWO, OF_ONE)] == [1, 1, 1]
    expected = (
        f"Gender and age: {OF_TWO}",
        TRACK_RECORD,
        ELSEWHERE,
        f"{country} fits best, at 60%",
        "most like work emails",
    )
    assert [part for part in expected if part not in shown] == []
    assert [part for part in ("is named", "None of them", "`") if part in shown] == []
