import pytest

from whowrote.analysis import word_counts as module
from whowrote.text.text import Text


def words(string):
    return [word for chunk in module.bare_words(Text(string)) for word in chunk]


@pytest.mark.parametrize(
    ("string", "expected"),
    [
        ("“Don’t,” she SAID; 'no!'", "don't she said no"),
        ("To-day my mother-in-law", "to-day my mother-in-law"),
        ("so--no, so—no, so - no, so -- no", "so no so no so no so no"),
        ("-well-\nknown _very_ 1850-", "well-known very 1850"),
        ("ask @ann or a@b.org at https://example.org/a-b", "ask or at"),
        ("¿Qué año?", "qué año"),
        ("one", "one"),
        ("?! --", ""),
        ("", ""),
    ],
)
def test_words(string, expected):
    assert words(string) == expected.split()


def test_neither_repeats_nor_chunk_edges_lose_a_word(monkeypatch):
    monkeypatch.setattr(module, "_CHUNK_WORDS", 7)
    line = "a b c d e f g-h i j k l m n o "
    assert words(line * 3) == line.split() * 3
