import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.samples import FOREIGN, LETTER
from whowrote.features import stems
from whowrote.features.extractor import FeatureSpec
from whowrote.features.family import FamilySpec, NameList
from whowrote.features.stems import Stems
from whowrote.languages import LANGUAGES
from whowrote.text.text import Text

STEMMED = [code for code in LANGUAGES if Stems.reads(code)]


def block(language, *names):
    return Stems(FamilySpec(family="stems", language=language, longest=2), NameList.of(names))


def test_inflections_count_together_and_are_located_as_whole_words():
    passage, family = Text("Walking dogs, she walked 2 dogs.").normal, block("en", "walk", "walk dog", "cat")
    assert dict(zip(*family.count(passage), strict=True)) == {0: 2, 1: 1}
    found = [[passage.string[start:end] for start, end in family.locate(at, passage, 9)] for at in range(3)]
    assert found == [["Walking", "walked"], ["Walking dogs"], []]


def test_a_language_with_only_a_stemmer_is_listed_and_fits_a_recipe(client):
    answer = client.post("/v1/features", json={"text": FOREIGN["de"], "families": ["stems"]}).json
    assert (answer["language"], answer["features"]["stems"]["wohnung"]) == ("de", 1)
    assert FeatureSpec(families=[{"family": "stems"}]).for_languages(["de"]).families[0].language == "de"
    assert client.post("/v1/features", json={"text": FOREIGN["el"], "families": ["stems"]}).status_code == 422


def test_every_snowball_language_is_covered():
    from nltk.stem.snowball import SnowballStemmer

    assert {LANGUAGES[code].stemmer.algorithm for code in STEMMED} == set(SnowballStemmer.languages) - {"porter"}


@pytest.mark.parametrize("language", STEMMED)
@settings(max_examples=20)
@given(data=st.data())
def test_whatever_is_listed_is_counted_alike(language, data):
    passage = Text(data.draw(st.text(LANGUAGES[language].stemmer.sample + "'’İßـً1!", max_size=40))).view("raw", False)
    listed = Stems.describe(block(language).spec, passage)
    family = block(language, *listed)
    assert {family.names[at]: count for at, count in zip(*family.count(passage), strict=True)} == listed


def test_the_digest_changes_with_the_stems(monkeypatch):
    before, stem = block("en").resources(), stems._stem
    assert before[:16] == "42e0bb81d5a7bcf3"
    monkeypatch.setattr(stems, "_stem", lambda word, algorithm: word if word.endswith("ly") else stem(word, algorithm))
    monkeypatch.setattr(stems, "_digest", stems._digest.__wrapped__)
    assert block("en").resources() != before


def test_nothing_else_imports_nltk():
    script = """
import sys
from click.testing import CliRunner
from whowrote.api.app import create_app
from whowrote.cli import main
from whowrote.features.families import FAMILIES
from whowrote.settings import Settings

client, text = create_app(Settings()).test_client(), sys.argv[1]
assert client.post("/v1/profile", json={"text": text}).status_code == 200
others = list(FAMILIES.keys() - {"stems"})
assert client.post("/v1/features", json={"text": text, "families": others}).status_code == 200
assert CliRunner().invoke(main, "features -", input=text).exit_code == 0
assert "nltk" not in sys.modules
assert "kitchen" in CliRunner().invoke(main, "features - --family stems --json", input=text).stdout
assert "nltk" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, LETTER], check=True)
