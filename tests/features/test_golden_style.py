"""Stored models rely on these outputs, and through the fingerprints on the bundled taggers and word lists."""

import pytest

from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.family import FamilySpec, NameList
from whowrote.text.text import Text

SENT = {"en": "She can't see the 2 old boats, and we're late.", "es": "Él no quiso verlo después del 2 de mayo."}


@pytest.mark.parametrize(
    ("language", "family", "expected", "fingerprint"),
    [
        ("en", "frequent", {"can't": 1, "boats": 1, "the old": 0}, "9a6780057830fa8d"),
        ("en", "function", {"she": 1, "and we're": 1, "of": 0}, "8c185b34d1ad0319"),
        ("en", "content", {"old boats": 1, "late": 1}, "bbb349e11bce32f6"),
        ("en", "pos", {"PRP MD+RB VB": 1, "JJ": 1, "CD JJ NNS": 1, "PRP+VBP": 1}, "ffe30ee5bc809a3e"),
        ("en", "distorted", {"* *": 2, "*, ": 1, "She": 1}, "dbdab5e2dfd1a5ef"),
        ("es", "function", {"él no": 1, "después del": 1, "de": 1}, "5ee2af01966bad24"),
        ("es", "pos", {"VERB VERB+PRON": 1, "ADP+DET NUM": 1, "ADP": 1}, "8abacbcb6ef4655d"),
        ("es", "distorted", {"* *": 1, "és ": 1, "*.": 1}, "d689061a6b45f695"),
    ],
)
def test_counts_and_fingerprint(language, family, expected, fingerprint):
    spec = FeatureSpec(families=[FamilySpec(family=family, language=language, longest=3)])
    names = NameList.of(expected)
    extractor = Extractor.from_names(spec, [names])
    counts = extractor.extract(Text(SENT[language]))
    found = {names[feature]: value for feature, value in zip(counts.features, counts.values, strict=True)}
    assert found == {name: count for name, count in expected.items() if count}
    assert extractor.fingerprint[:16] == fingerprint
