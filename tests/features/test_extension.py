"""A language and a family that the package knows nothing of, each added by one line in a table."""

import pytest

from tests.samples import HABITS, synthetic_documents, synthetic_rows, synthetic_text
from whowrote.features.families import FAMILIES
from whowrote.features.ngrams import LabelNgrams
from whowrote.languages import LANGUAGES
from whowrote.languages.base import Language
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train
from whowrote.text.tagging import token_strings
from whowrote.text.text import Text

PARTICLES = "ka ke ki ko ku za ze zi zo zu"


class Initials(LabelNgrams):
    title = "first letters"
    listed_longest = 2

    @staticmethod
    def _labels(spec, passage):
        return [token[0] for token in token_strings(passage)]


@pytest.fixture(autouse=True)
def _toys(monkeypatch, tmp_path):
    (words := tmp_path / "function-words.txt").write_text(PARTICLES)
    toy = Language("qaa", "Toy", markers=PARTICLES, marker_share=0.2, function_words=words)
    monkeypatch.setitem(LANGUAGES, "qaa", toy)
    monkeypatch.setitem(FAMILIES, "initials", Initials)


def in_toy(text):
    particles = PARTICLES.split()
    return " ".join(f"{particles[(at + len(word)) % 10]} o{word[::-1]}" for at, word in enumerate(text.split()))


def test_they_are_listed(client):
    text = f"{PARTICLES} ka blorp"
    answer = client.post("/v1/features", json={"text": text, "families": ["content", "initials"]}).json
    assert (answer["language"], answer["features"]["content"]) == ("qaa", {"blorp": 1})
    assert answer["features"]["initials"].items() >= {"k": 6, "z z": 4, "k b": 1}.items()


def test_a_family_refuses_a_language_that_lacks_what_it_needs(client):
    refusal = client.post("/v1/features", json={"text": PARTICLES, "families": ["pos"]})
    assert refusal.status_code == 422
    assert "reads only en and es, and the language was taken to be 'qaa'" in refusal.json["detail"]
    with pytest.raises(ValueError, match="the pos family reads English or Spanish"):
        Recipe(target="author", features={"families": [{"family": "pos", "language": "qaa"}]})


def test_they_are_trained_on_and_stored(registry):
    rows = [row | {"text": in_toy(row["text"])} for row in synthetic_rows(strength=0.15)]
    families = [{"family": "content"}, {"family": "initials", "longest": 2}]
    model = train(Recipe(target="author", folds=3, features={"families": families}), synthetic_documents(rows))
    stored = registry.save("toy", model)
    assert [block.spec.language for block in stored.extractor.blocks] == ["qaa", None]
    counts = stored.extractor.extract(Text(in_toy(synthetic_text(HABITS["Birch"], "new", strength=0.15))))
    assert counts.sizes.all()
    assert stored.labels[stored.classifier.scorer.weigh(counts).scores.argmax()] == "Birch"
