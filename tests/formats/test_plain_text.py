import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote.errors import InvalidInputError
from whowrote.formats.plain_text import decode_text


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_read_exactly_however_odd_it_looks(text, encoding):
    assert decode_text(text.encode(encoding), "a") == text


@pytest.mark.parametrize("text", ["", "It cost £3.", "¡¡¡Qué!!! ¿¿Ñu?? “sí” … €€€"])
def test_windows_1252(text):
    assert decode_text(text.encode("cp1252"), "a") == text


def test_other_bytes_are_refused():
    with pytest.raises(InvalidInputError, match="not plain text"):
        decode_text(b"\x81\x8d\xff\x00 abc", "a")
