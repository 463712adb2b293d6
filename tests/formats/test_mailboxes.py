import pytest

from tests.formats.corpus_files import read, read_file, skipped, workbook, write_folder
from whowrote.errors import InvalidInputError
from whowrote.formats.corpora import read_people

MAILS = [
    "From: Ann <Ann@Example.org>\nMessage-ID: <1@x>\nSubject: Lunch\n\nNoon suits me.\nFrom here it is near.\n",
    "From: Lee, Bo <bo@example.org>\nMessage-ID: <2@x>\nSubject: Soup\n\nSoup it is.\n\n> Noon suits me.\n",
    "From: ann at example.org (Ann)\nMessage-ID: <3@x>\nSubject: [list] RE: =?utf-8?q?lunch?=\n\nLate today.\n",
    "From: ann@home.example\nReferences: <1@x>\nIn-Reply-To: <2@x>\n\nBoth, then.\n",
    'From: "Cy via List" <list@example.org>\nReply-To: cy@example.org\nSubject: Taxes\n\nThey are due.\n',
    "From: ann@example.org\nMessage-ID: <1@x>\nSubject: Lunch\n\nNoon suits me.\nSent on by the list.\n",
    "From: bo@example.org\n\n> Only a quotation.\n> And more.\n",
]
MBOX = "".join(f"From someone Mon Jan  1 09:00:00 2024\n{mail}\n" for mail in MAILS)
PEOPLE = {"ann@example.org": "Ann", "ann@home.example": "Ann"}


@pytest.mark.parametrize("form", ["mbox", "windows", "eml"])
def test_senders_threads_and_copies(tmp_path, form):
    people = {address.upper(): person for address, person in PEOPLE.items()}
    if form == "eml":
        files = {f"{'Inbox' if n < 3 else 'Sent'}/{n}.eml": mail for n, mail in enumerate(MAILS)}
        documents, reading = read(write_folder(tmp_path, files), people=people)
    else:
        content = MBOX if form == "mbox" else MBOX.replace("\n", "\r\n").encode("utf-8-sig")
        documents, reading = read_file(tmp_path, "m.mbox", content, people=people)
    assert [(document.author, document.text) for document in documents] == [
        ("Ann", "Noon suits me.\nFrom here it is near."),
        ("bo@example.org", "Soup it is."),
        ("Ann", "Late today."),
        ("Ann", "Both, then."),
        ("cy@example.org", "They are due."),
    ]
    threads = [document.keys["thread"] for document in documents]
    assert [threads.index(thread) for thread in threads] == [0, 0, 0, 0, 4]
    assert list(skipped(reading).values()) == ["has no words of the sender's own."]
    assert reading.removed == {"quoted reply": 1}
    assert "Duplicate mails dropped: 1." in reading.notes


def test_another_file_is_not_taken_for_an_mbox(tmp_path):
    with pytest.raises(InvalidInputError, match="not an mbox"):
        read_file(tmp_path, "m.mbox", "Dear all")


MAPS = {
    "p.csv": "address,person\nANN@example.org,Ann\nann@home.example,Ann\n",
    "bare.tsv": "Ann\tann@example.org\tann@home.example\n".encode("utf-16"),
    "titled.csv": "sep=;\nStaff\nTeam;Name;E-mail\n\nA, B;Ann;ann@example.org\nA, B;Ann;A <ann@home.example>\n",
    "p.xlsx": workbook([["Email", "Person"], *PEOPLE.items()]),
    "p.json": '{"Ann@example.org": "Ann", "Ann": ["ann@home.example"]}',
}


@pytest.mark.parametrize("name", MAPS)
def test_the_map_of_people(tmp_path, name):
    assert read_people(write_folder(tmp_path, {name: MAPS[name]}) / name) == PEOPLE


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.csv", "a@x,Ann\nA@x,Bo\n", "two people"),
        ("p.csv", "a,b\n", "needs a column"),
        ("p.json", "[", "JSON object"),
        ("p.json", '{\n"a@example.org": "Ann"\n"b@example.org": "Bo"}', "not JSON at line 3"),
    ],
)
def test_a_bad_map_names_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_people(write_folder(tmp_path, {name: content}) / name)
