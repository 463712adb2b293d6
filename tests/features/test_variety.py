import pytest
from pydantic import ValidationError

from tests.samples import SPANISH, synthetic_documents, synthetic_text
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.features.extractor import FeatureSpec
from whowrote.features.family import FamilySpec, NameList
from whowrote.features.variety import Variety
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train
from whowrote.text.text import Text

SPEC = FamilySpec(family="variety", language="en")
MIXED = "Colour is my favourite thing at the theatre, but my neighbor paints the center white."


def located(block, passage, most=9):
    return {
        name: [passage.string[start:end] for start, end in block.locate(at, passage, most)]
        for at, name in enumerate(block.names)
    }


def test_each_standards_spellings_are_counted_together_and_located():
    passage, block = Text(MIXED).normal, Variety.learn(SPEC, [], 1)
    assert Variety.describe(SPEC, passage) == {"British spelling": 3, "American spelling": 2}
    assert located(block, passage) == {
        "British spelling": ["Colour", "favourite", "theatre"],
        "American spelling": ["neighbor", "center"],
    }
    assert located(block, passage, most=1) == {"British spelling": ["Colour"], "American spelling": ["neighbor"]}


@pytest.mark.parametrize("text", ["", "We walked to the station at four, and our train was late."])
def test_words_that_both_spell_alike_count_for_neither(text):
    assert Variety.describe(SPEC, Text(text).normal) == {}


def test_a_vocabulary_may_hold_one_of_the_two():
    block = Variety(SPEC, NameList.of(["American spelling"]))
    assert dict(zip(*block.count(Text(MIXED).normal), strict=True)) == {0: 2}


def test_it_reads_only_a_language_with_two_standards(client):
    listed, refused = (
        client.post("/v1/features", json={"text": t, "families": ["variety"]}) for t in (MIXED * 2, SPANISH)
    )
    assert listed.json["features"]["variety"].keys() == {"British spelling", "American spelling"}
    assert refused.status_code == 422
    with pytest.raises(ValidationError, match="reads English"):
        FeatureSpec(families=[{"family": "variety", "language": "es"}])


def test_a_model_knows_spellings_that_its_corpus_never_had(registry):
    spellings = {"GB": ["colour", "centre"], "US": ["color", "center"]}
    rows = [
        {"id": f"{country}{n}", "country": country, "text": synthetic_text(words, f"{country}{n}")}
        for country, words in spellings.items()
        for n in range(12)
    ]
    features = {"families": [{"family": "word"}, {"family": "variety"}]}
    recipe = Recipe(target="country", group_by="id", folds=3, features=features)
    model = registry.save("spelling", train(recipe, synthetic_documents(rows)))
    for country, word, name in ("GB", "harbour", "British spelling"), ("US", "harbor", "American spelling"):
        text = synthetic_text([word], "new")
        prediction = predict(Case(text), model)
        strongest = prediction.features[0]
        assert (prediction.label, strongest.feature, strongest.kind) == (country, name, "style")
        assert {text[start:end] for start, end in strongest.spans} == {word}
