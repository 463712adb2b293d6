"""Stored models rely on these outputs. To change one, add a new form or family and leave this one."""

import pytest

from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.family import FamilySpec, NameList
from whowrote.text.text import Text

SENT = "\ufeff“Don’t,”  said Mr. Zoe\u0308 — it’s _well-\r\nknown_… ¿Qué? @zoe 中文 😀 https://a.example/x 555-010-9999"


@pytest.mark.parametrize(
    ("form", "masked", "expected"),
    [
        ("normal", False, "\"Don't,\" said Mr. Zoë — it's _well-known_… ¿Qué? @user 中文 😀 http://url 0000000"),
        ("literary", True, "Don't, said Mr. Ⓝ it's well known. ¿Que? @user 中文 😀 http://url 0000000"),
    ],
)
def test_forms(form, masked, expected):
    assert Text(SENT).view(form, masked).string == expected


def test_counts_and_fingerprint():
    spec = FeatureSpec(families=[FamilySpec(family="word", longest=2), FamilySpec(family="char", longest=3)])
    words, characters = ["don't", "mr .", "_", "中 文", "don", "/"], ["'", "Zoë", "zoë", "00"]
    extractor = Extractor.from_names(spec, [NameList.of(words), NameList.of(characters)])
    counts = extractor.extract(Text(SENT))
    named = {[*words, *characters][f]: v for f, v in zip(counts.features, counts.values, strict=True)}
    assert named == {"don't": 1, "mr .": 1, "_": 2, "中 文": 1, "/": 2, "'": 2, "Zoë": 1, "00": 6}
    assert counts.words.tolist() == [14]
    assert extractor.fingerprint[:16] == "69f826617e50df12"
