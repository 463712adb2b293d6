"""The counts that show drift."""

from collections import Counter

from tests.operation.watching import metrics_of
from tests.samples import LETTER
from whowrote.analysis.answers import Prediction
from whowrote.analysis.attribution.answer import Attribution
from whowrote.api.metrics import Metrics
from whowrote.learning.card import ModelId


def test_a_bundled_model_has_its_labels_genres_and_abstentions(client, profile):
    before, model = Counter(metrics_of(client)), "gender-en-modern-svm"
    found = profile(LETTER, traits=["gender"])
    profile("Hi.", traits=["gender"])
    client.post(f"/v1/models/{model}/predict", json={"documents": [{"id": 1, "text": "Hi."}]})
    assert {
        key: n
        for key, n in (Counter(metrics_of(client)) - before).items()
        if key[0].endswith("_total") and "model_" in key[0]
    } == {
        ("whowrote_model_answers_total", found["predictions"]["gender"]["label"], model): 1,
        ("whowrote_model_genres_total", found["genre"] or "unknown", model): 1,
        ("whowrote_model_abstentions_total", "(none)", "too_short"): 1,
        ("whowrote_model_abstentions_total", model, "too_short"): 1,
    }


def test_users_labels_are_not_named_and_their_series_are_bounded():
    metrics, people = Metrics({"bundled"}), {f"person{n:02}": 0.0 for n in range(30)}
    for kind, name in [(Attribution, "bundled"), *((Prediction, f"own{n}") for n in range(60))]:
        for label in people:
            model = ModelId(name=name, version="1")
            metrics.note_answer(kind(status="ok", label=label, probabilities=people, model=model))
    text = metrics.render(dict, is_cache_up=True).decode()
    assert "person" not in text
    assert 'answers_total{label="#2",model="own0"} 1.0' in text
    assert text.count("whowrote_model_answers_total{") == 1 + 51 * 21
