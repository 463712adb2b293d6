import io
import zipfile

import pytest

from tests.formats.corpus_files import read, read_file, summary, workbook, write_folder, write_zip
from whowrote.errors import InvalidInputError
from whowrote.formats.corpora.file_names import name_labels


def authors(documents):
    return [document.keys.get("author") for document in documents]


@pytest.mark.parametrize(("heading", "named"), [("Writer", None), ("FROM", None), ("Sender", None), ("Who", " WHO")])
def test_the_author_column_is_found_or_named(tmp_path, heading, named):
    files = {
        "t.csv": f"{heading},text\nAnn,x\n",
        "t.xlsx": workbook([[heading, "text"], ["Ann", "x"]]),
        "t.jsonl": f'{{"{heading}": "Ann", "text": "x"}}',
    }
    for name, content in files.items():
        assert authors(read_file(tmp_path, name, content, author_column=named)[0]) == ["Ann"]
    folder = write_folder(tmp_path / "c", {"a.txt": "x", "metadata.csv": f"file,{heading}\na,Ann\n"})
    assert authors(read(folder, author_column=named)[0]) == ["Ann"]


def test_a_named_column_wins_and_must_exist(tmp_path):
    content = "author,from,who,text\nAnn,Leeds,Bo <BO@example.org>,x\nAnn,York,,y\n"
    assert authors(read_file(tmp_path, "t.csv", content)[0]) == ["Ann", "Ann"]
    assert authors(read(tmp_path / "t.csv", author_column="who")[0]) == ["bo@example.org", None]
    with pytest.raises(InvalidInputError, match=r"no column called 'speaker'.*'who'"):
        read(tmp_path / "t.csv", author_column="speaker")


def test_missing_values_are_no_labels_but_names_and_folders_are(tmp_path):
    rows = "".join(f"{label},NA,x\n" for label in ["NA", "#N/A", "NULL", "nan", "Nan"])
    documents, reading = read_file(tmp_path, "t.csv", f"author,weight,text\n{rows}Bo,1,NA\n")
    assert authors(documents) == [None, None, None, None, "Nan"]
    assert "NULL in the column 'author' was taken for a missing value." in reading.notes
    assert authors(read(write_folder(tmp_path / "c", {"NA/a.txt": "x", "EU/a.txt": "y"}))[0]) == ["EU", "NA"]


@pytest.mark.parametrize(
    ("content", "target", "weights"),
    [
        ("text,weight\na,61.5\nb,180\nc,\n", None, [1, 1, 1]),
        ("text,weight\na,61 kg\nb,12st\n", None, [1, 1]),
        ("text,weight,Height (cm)\na,3.2,50\nb,0,\n", None, [1, 1]),
        ("text,weight\na,light\nb,2\n", "weight", [1, 1]),
        ("text,weight\na,1\nb,50\nc,1\n", None, [1, 50, 1]),
        ("text,weight\na,0.5\nb,30\n", None, [0.5, 30]),
    ],
)
def test_body_weights_do_not_weigh_documents(tmp_path, content, target, weights):
    documents, _ = read_file(tmp_path, "t.csv", content, target=target)
    assert [document.weight for document in documents] == weights
    assert ("weight" in documents[0].keys) == (max(weights) == 1)


@pytest.mark.parametrize(
    "expected",
    [
        {"ENG001_Vale_Shed": "Vale/Shed", "ENG002_Marsh_The_Piano": "Marsh/The_Piano"},
        {"1847_Vale_Shed_1": "Vale/Shed", "1847_Marsh_Piano": "Marsh/Piano"},
        {"ENG101_Vale": "Vale/ENG101", "ENG102_Vale": "Vale/ENG102", "SPA103_Marsh": "Marsh/SPA103"},
        {"user1_my_blog": "user1/my_blog", "user1_a_diary": "user1/a_diary", "user2_my_blog": "user2/my_blog"},
        {"s001_essay": "s001/essay", "s002_essay": "s002/essay"},
        {"van_dale_-_a_title": "van_dale/a_title", "de_la_mare_poems": "de_la_mare/poems", "Di_Shed_1": "Di/Shed"},
        {"Ash Vale - The Shed (2)": "Ash Vale/The Shed", "Vale_Shed - part 2": "Vale/Shed", "letter": ""},
        {"A_Shed_01": "A/Shed", "A_Shed-part2": "A/Shed", "A_Shed_vol_II_ch3": "A/Shed", "A_Shed_1of3": "A/Shed"},
        {"A_Shed1": "A/Shed", "A_Piano1": "A/Piano", "B_text1": "B/text1", "B_text2": "B/text2"},
        {"A_1": "A/1", "A_Diary_1901": "A/Diary_1901", "2020_01": ""},
    ],
)
def test_names_give_the_writer_and_the_whole_work(expected):
    assert ["/".join(labels.values()) for labels in name_labels([*expected])] == [*expected.values()]


def test_parts_in_a_subfolder_are_one_work(tmp_path):
    files = dict.fromkeys(["A/Piano.txt", "A/Shed_1.txt", "A/Shed_2.txt", "B/mail_1.txt", "B/mail_2.txt"], "x")
    assert [d.keys.get("work") for d in read(write_folder(tmp_path, files))[0]] == [None, "Shed", "Shed", None, None]


def tei(author):
    header = f"<fileDesc><titleStmt><title>The Shed</title><author>{author}</author></titleStmt></fileDesc>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text><p>x</p></text></TEI>'


def test_tei_gives_its_author_and_title(tmp_path):
    parts = "<persName><forename>Jo</forename><surname>Marsh</surname></persName><idno>Q1</idno>"
    files = {"novel_a.xml": tei("Vale, Ash (1801-1870)"), "novel_b.xml": tei(parts)}
    assert [document.keys for document in read(write_folder(tmp_path / "c", files))[0]] == [
        {"author": "Vale, Ash", "work": "The Shed"},
        {"author": "Jo Marsh", "work": "The Shed"},
    ]
    assert authors(read_file(tmp_path, "a.xml", tei("Anonymous"))[0]) == [None]
    assert authors(read(write_folder(tmp_path / "d", {"V/a.xml": tei("Vale"), "W/b.txt": "y"}))[0]) == ["V", "W"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("row", ["{0},{1}", "{1};{0}", "{0},{1},2020"])
def test_stray_quotation_marks_do_not_merge_writers(tmp_path, row, end):
    rows = [("Ann", '"It rained'), ("Bo", "Well, it did"), ("Cy", 'A nail of 6"'), ("Di", "Fine")]
    documents, reading = read_file(tmp_path, "t.csv", end.join(row.format(*r) for r in [("author", "text"), *rows]))
    assert [(document.author, document.text) for document in documents] == rows
    assert "lines 2 to 4" in reading.notes[0]


def test_a_text_of_several_lines_stays_whole(tmp_path):
    letter = "Dear Bo,\nWell, it rained.\nYes, again.\nLove, Ann"
    documents, reading = read_file(tmp_path, "t.csv", f'author,text\nAnn,"{letter}"\n')
    assert ([document.text for document in documents], reading.notes) == ([letter], [])
    documents, reading = read_file(tmp_path, "t.csv", 'author,text\nAnn,"We had\n1,000 of them"\n')
    assert (authors(documents), "may be several" in reading.notes[0]) == (["Ann"], True)


def test_a_strict_workbook_and_its_escaped_emoji_are_read(tmp_path):
    with zipfile.ZipFile(io.BytesIO(workbook([["author", "text"], ["Ann", "Hi EMOJI"]]))) as book:
        parts = {
            name: book.read(name)
            .replace(b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml")
            .replace(b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument")
            .replace(b"<workbook ", b'<workbook conformance="strict" ')
            .replace(b"EMOJI", b"_xD83D__xDE0A_ _xD83D_")
            for name in book.namelist()
        }
    assert summary(read(write_zip(tmp_path / "t.xlsx", parts))[0]) == [("t.xlsx#1", "Hi 😊 \ufffd", {"author": "Ann"})]


def test_stylo_sets_are_known_and_questioned(tmp_path):
    path = write_zip(tmp_path / "c.zip", {"primary_set/A_a.txt": "x", "secondary_set/B_b.txt": "y", "words.txt": "z"})
    assert summary(read(path, target="author")[0]) == [("primary_set/A_a.txt", "x", {"author": "A", "work": "a"})]
    assert authors(read(path, target="author", held_out=True)[0]) == ["B"]
    assert authors(read(path)[0]) == ["A", "B"]
