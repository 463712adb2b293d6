import bz2
import csv
import gzip
import io
import json
import lzma
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.corpus_files import read, read_file, skipped, summary, workbook, write_zip
from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.corpora import Reading, ReadOptions, iter_corpus
from whowrote.formats.records import read_jsonl

ROWS = [["id", "text", "author", "age"], ["1", 'Café; "£3",\nplease', "Zoë", 25], ["2", "text", "Bo", 31.0]]
EXPECTED = [
    ("1", 'Café; "£3",\nplease', {"author": "Zoë", "age": "25"}),
    ("2", "text", {"author": "Bo", "age": "31"}),
]
LINES = "".join(json.dumps(dict(zip(ROWS[0], row, strict=True)), ensure_ascii=False) + "\n" for row in ROWS[1:])
SHOUTED = [[" ID", "Text ", "AUTHOR", "Age"], [], ROWS[1], ["", "", "", ""], ROWS[2]]


def table(rows, delimiter=","):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows(rows)
    return content.getvalue()


FORMS = {
    "clean.csv": table(ROWS),
    "western.CSV": table(ROWS, ";").encode("cp1252"),
    "wide.tsv": table(ROWS, "\t").encode("utf-16"),
    "stated.csv": ("sep=;\r\n" + table(ROWS, ";")).encode("utf-8-sig"),
    "shouted.csv": table(SHOUTED),
    "titled.csv": "Texts\nOur letters, 2020\n\n" + table(ROWS, ";"),
    "padded.csv": table([["Text", "", "", ""], *ROWS]),
    "mac.csv": table(ROWS).replace("\r\n", "\n").replace("\n", "\r"),
    "packed.csv.gz": gzip.compress(table(ROWS).encode()),
    "clean.xlsx": workbook(ROWS),
    "titled.xlsx": workbook([], [["Texts"], [], *SHOUTED]),
    "clean.jsonl": LINES,
    "shouted.ndjson": LINES.replace('"author"', '" Author"').replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "wide.jsonl.gz": gzip.compress(LINES.encode("utf-16")),
    "western.jsonl.xz": lzma.compress(LINES.encode("cp1252")),
    "packed.jsonl.bz2": bz2.compress(LINES.encode()),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_way_of_saving_gives_the_same_documents(tmp_path, name):
    documents, reading = read_file(tmp_path, name, FORMS[name])
    assert (summary(documents), reading.skipped, reading.documents) == (EXPECTED, [], 2)


@given(st.lists(st.text('aé,;\t"\n |', max_size=12).map("x{}".format), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_a_table(tmp_path_factory, texts, delimiter):
    content = table([["id", "text", "author"], *([n, text, "A"] for n, text in enumerate(texts))], delimiter)
    documents, _ = read_file(tmp_path_factory.getbasetemp(), "any.csv", content)
    assert [document.text for document in documents] == texts


def test_the_text_column_is_found_or_named(tmp_path):
    long = "word " * 100_000
    assert read_file(tmp_path, "t.csv", f"Body,author\n{long},A\n")[0][0].text == long
    assert read_file(tmp_path, "t.csv", "text\nWell, no; never\n")[0][0].text == "Well, no; never"
    assert read_file(tmp_path, "t.csv", "message,type\nhello,text\n")[0][0].text == "hello"
    assert read_file(tmp_path, "t.csv", "Prose,text\na,b\n", text_column="PROSE")[0][0].text == "a"
    with pytest.raises(InvalidInputError, match="no column called 'text'"):
        read_file(tmp_path, "t.csv", "prose,author\na,b\n")
    with pytest.raises(InvalidInputError, match="two columns called 'author'"):
        read_file(tmp_path, "t.csv", "text,author,Author\na,b,c\n")


def test_bad_rows_are_named_and_cost_no_good_ones(tmp_path):
    content = b'text,author,weight\n"open,A,1\ngood,B,2\n"also, good",C,\nshifted,by,a,comma\n,D,1\nx,E,-1\n\x81,F,1\n'
    documents, reading = read_file(tmp_path, "t.csv", content)
    assert [(d.text, d.author, d.weight) for d in documents] == [("good", "B", 2), ("also, good", "C", 1)]
    assert sorted(skipped(reading)) == [f"t.csv:{line}" for line in (2, 5, 6, 7, 8)]


def test_tab_separated_text_needs_no_quoting(tmp_path):
    texts = ['"No," he said', '"open', "middle", 'closed"']
    documents, _ = read_file(tmp_path, "t.tsv", "author\ttext\n" + "".join(f"A\t{text}\n" for text in texts))
    assert [document.text for document in documents] == texts


def test_bad_lines_are_named_and_cost_no_good_ones(tmp_path):
    content = b'{"text": \n[1]\n{"text": "\x81"}\n' + b"[" * 100_000 + b'\n{"text": "good", "age": NaN}\n'
    documents, reading = read_file(tmp_path, "c.jsonl", content)
    assert summary(documents) == [("c.jsonl:5", "good", {})]
    assert list(skipped(reading)) == [f"c.jsonl:{line}" for line in (1, 2, 3, 4)]
    with pytest.raises(InvalidInputError, match=r"c\.jsonl:1: not JSON Lines"):
        read_jsonl(tmp_path / "c.jsonl")


def test_labels_merge_into_their_commonest_spelling(tmp_path):
    rows = [["text", "author"], *(["x", label] for label in ["ZOË", " Zoë", "Zoe\u0308 ", "Zoe"])]
    documents, reading = read_file(tmp_path, "t.csv", table(rows))
    assert [document.author for document in documents] == ["Zoë", "Zoë", "Zoë", "Zoe"]
    assert reading.notes == ["The author 'ZOË' was merged into 'Zoë'."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", b"", "is empty"),
        ("t.xlsx", b"text,author", "not what its name says"),
        ("c.jsonl.gz", gzip.compress(LINES.encode())[:-20], "cut short"),
        ("c.zip", b"PK", "damaged"),
    ],
)
def test_an_unreadable_file_names_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_file(tmp_path, name, content)


def test_bombs_and_entities_are_refused(tmp_path):
    with pytest.raises(LimitError, match="zip bomb"):
        read_file(tmp_path, "c.jsonl.gz", gzip.compress(b"\n" * (1 << 20)) * 2000)
    with pytest.raises(LimitError, match="limit of 50 bytes"):
        read_file(tmp_path, "c.jsonl.gz", gzip.compress(LINES.encode()), max_unpacked_bytes=50)
    with zipfile.ZipFile(io.BytesIO(workbook(ROWS))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    with pytest.raises(LimitError, match="zip bomb"):
        read(write_zip(tmp_path / "t.xlsx", parts | {sheet: b" " * (20 << 20)}))
    with pytest.raises(InvalidInputError, match="XML entities"):
        read(write_zip(tmp_path / "t.xlsx", parts | {sheet: b'<!DOCTYPE a [<!ENTITY e "x">]>' + parts[sheet]}))


@pytest.mark.parametrize(("name", "head", "row"), [("c.jsonl", "", '{"text": "%s"}\n'), ("t.csv", "text\n", "%s\n")])
def test_a_stream_is_not_held_in_memory(tmp_path, name, head, row):
    (tmp_path / name).write_text(head + row % ("word " * 1000) * 4000)
    tracemalloc.start()
    count = sum(1 for _ in iter_corpus(tmp_path / name, ReadOptions(), Reading()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 4000
    assert peak < (tmp_path / name).stat().st_size / 4


def test_a_weight_may_have_a_decimal_comma_unless_it_could_group_thousands(tmp_path):
    documents, reading = read_file(tmp_path, "c.csv", "text;weight\na;1,5\nb;0,125\nc;1,500\nd;1,2345\ne;2.5\n")
    assert {document.text: document.weight for document in documents} == {"a": 1.5, "b": 0.125, "d": 1.2345, "e": 2.5}
    assert "weight" in skipped(reading)["c.csv:4"]


@pytest.mark.parametrize(
    ("name", "advice"), [("c.json", "JSON Lines"), ("c.XLS", "as .xlsx"), ("c.tar.gz", "as .zip"), ("c.pst", "mbox")]
)
def test_a_collection_that_is_not_read_is_told_what_to_become(tmp_path, name, advice):
    with pytest.raises(InvalidInputError, match=advice):
        read_file(tmp_path, name, gzip.compress(b"[]") if name.endswith(".gz") else b"[]")
    (tmp_path / "a.txt").write_text("Read.")
    assert advice in skipped(read(tmp_path)[1])[name]
