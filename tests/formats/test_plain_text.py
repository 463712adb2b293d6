import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.corpus_files import read_file
from whowrote.errors import InvalidInputError
from whowrote.formats.plain_text import decode_text, decode_verbatim


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_read_exactly_however_odd_it_looks(text, encoding):
    assert decode_verbatim(text.encode(encoding), "a") == text


@pytest.mark.parametrize("text", ["", "It cost £3.", "¡¡¡Qué!!! ¿¿Ñu?? “sí” … €€€"])
def test_windows_1252(text):
    assert decode_text(text.encode("cp1252"), "a") == text


def test_other_bytes_are_refused():
    with pytest.raises(InvalidInputError, match="not plain text"):
        decode_text(b"\x81\x8d\xff\x00 abc", "a")


SPANISH = "El sábado subimos al pueblo en autobús y llovió durante todo el camino. Mi tía había preparado una sopa."
POLISH = "Wczoraj poszliśmy do lasu, żeby zbierać grzyby, ale padał deszcz."
RUSSIAN = "Вчера мы ходили в лес за грибами, но пошёл дождь."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(SPANISH, encoding) for encoding in ("mac-roman", "cp850", "cp437", "utf-16-le", "utf-16-be")],
        *[(RUSSIAN, encoding) for encoding in ("cp1251", "cp866", "utf-16-le")],
        (POLISH, "cp1250"),
        ("The court finds that the claim is made out. café today", "cp1252"),
        ("We met at the café", "cp1252"),
    ],
)
def test_unmarked_encodings(text, encoding):
    assert decode_text(text.encode(encoding), "a") == text


@pytest.mark.parametrize("text", [SPANISH, RUSSIAN, "It’s 😊 “so”"])
def test_a_stray_byte_or_a_cut_spoils_nothing_else(text):
    assert decode_text(text.encode() + b" \xa340", "a") == f"{text} £40"
    for encoding in ("utf-8", "utf-16"):
        assert decode_text(f"{text}’".encode(encoding)[:-1], "a") == text


def test_garbled_text_is_mended_unless_it_is_wanted_verbatim():
    garbled = "It’s sábado".encode().decode("cp1252")
    assert decode_text(garbled.encode(), "a") == "It’s sábado"
    assert decode_verbatim(garbled.encode(), "a") == garbled


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850", "cp1252", "utf-16-le", "utf-16-be"])
def test_a_tables_short_rows_share_its_encoding(tmp_path, encoding):
    texts = [SPANISH, "Sí", SPANISH.lower(), "año"]
    content = "text,author\n" + "".join(f"{text},Zoë\n" for text in texts)
    documents, _ = read_file(tmp_path, "t.csv", content.encode(encoding))
    assert [(document.text, document.author) for document in documents] == [(text, "Zoë") for text in texts]
