import io
import json

import pytest
from click.testing import CliRunner

from tests.formats.corpus_files import read, read_file, write_folder, write_zip
from tests.samples import LETTER, NOVEL
from whowrote.cli import main
from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.corpora.chats import MOST_SENDERS, read_senders


def said(documents):
    return [(document.keys["author"], document.text) for document in documents]


STAMPS = [
    "0{}/03/2021, 09:10 - ",
    "3/{}/21, 9:10\u202fPM - ",
    "0{}.03.21, 09:10 - ",
    "{}/3/21 9:10 p.\xa0m. - ",
    "2021-03-0{} 09:10 - ",
    "{}.3.2021 klo 9.10 - ",
    "0{}/03/2021 à 09:10 - ",
    "2021/3/{} 下午9:10 - ",
    "2021. 3. {}. 오후 9:10 - ",
    "{}\u200f/٣\u200f/٢٠٢١، ٩:١٠ م - ",
    "{} Mar 2021, 09:10 - ",
    "[0{}/03/2021, 09:10:11] ",
    "[3/{}/21, 9:10:11\u202fAM] ",
    "[0{}-03-2021 09:10:11] ",
    "0{}/03/2021, 09:10:11: ",
    "[09:10, {}/3/2021] ",
]


@pytest.mark.parametrize("stamp", STAMPS)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_whatsapp_in_any_date_style(tmp_path, stamp, encoding, end):
    one, two = stamp.format(1), stamp.format(2)
    lines = [
        f'{one}Zoë changed the subject to "Plans: June"',
        f"{one}Zoë: First: this\nand this",
        f"{one}\u202a+44 7700 900123\u202c: Fine >.<",
        f"{one}Zoë: <Medien ausgeschlossen>",
        f"{one}Zoë: Se eliminó este mensaje.",
        f"{one}Zoë: Later <This message was edited>",
        f"{two}Zoë: She said\n[01/03, 09:10] Bo: not mine",
    ]
    documents, reading = read_file(tmp_path, "c.txt", "\n".join(lines).replace("\n", end).encode(encoding))
    assert said(documents) == [
        ("Zoë", "First: this\nand this\nLater"),
        ("Zoë", "She said"),
        ("+44 7700 900123", "Fine >.<"),
    ]
    assert documents[0].keys["thread"] == documents[2].keys["thread"] != documents[1].keys["thread"]
    kinds = ["system lines", "media stubs", "deleted messages", "edit marks", "quotations"]
    assert reading.removed == dict.fromkeys(kinds, 1)


def test_an_ios_zip_loses_its_notices_and_attachments(tmp_path):
    at = "[01.03.21, 09:10:11] "
    lines = [
        f"{at}Garten: \u200eNachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.",
        f"\u200e{at}Ann: \u200eBild weggelassen",
        f"\u200e{at}Ann: Plan.txt • \u200e2 Seiten \u200e<Anhang: 00000003-Plan.txt>",
        f"\u200e{at}Ann: Schau mal \u200eBild weggelassen",
        f"{at}~\u202fBo: Schön",
    ]
    files = {"_chat.txt": "\r\n".join(lines), "00000003-Plan.txt": "Another's words"}
    documents, reading = read(write_zip(tmp_path / "c.zip", files))
    assert said(documents) == [("Ann", "Schau mal"), ("Bo", "Schön")]
    assert reading.removed == {"system lines": 1, "media stubs": 3, "attached files": 1}


def test_an_android_caption_stays_and_a_folder_keeps_its_other_files(tmp_path):
    chat = "1/3/21, 09:10 - Ann: IMG-20210301-WA0001.jpg (archivo adjunto)\nMira\n1/3/21, 09:11 - Bo: Sí"
    documents, _ = read(write_folder(tmp_path, {"c.txt": chat.encode("cp1252"), "Cy_Letter.txt": "Dear all"}))
    assert said(documents) == [("Ann", "Mira"), ("Bo", "Sí"), ("Cy", "Dear all")]


def test_a_dated_journal_is_no_chat():
    assert not read_senders(b"1/3/21, 09:10 - Got up late.\n2/3/21, 09:10 - Note: rain.\n3/3/21, 09:10 - Sun.", "a.txt")


def test_telegram_account_with_namesakes(tmp_path):
    def message(text, account="u1", **more):
        return {"type": "message", "date": "2021-03-01T09:00:00", "from": "Al", "from_id": account, "text": text} | more

    messages = [
        message([{"type": "blockquote", "text": "theirs"}, "My ", {"type": "bold", "text": "own"}]),
        message("sent on", forwarded_from=None),
        message("Other", "u2"),
        message(None, photo="photos/1.jpg"),
        {"type": "service", "text": "joined"},
        7,
    ]
    content = json.dumps({"about": "", "chats": {"list": [{"messages": messages}]}})
    documents, reading = read_file(tmp_path, "result.json", content)
    assert said(documents) == [("Al (u1)", "My own"), ("Al (u2)", "Other")]
    assert reading.removed == dict.fromkeys(["quotations", "forwarded messages", "media stubs", "system lines"], 1)
    with pytest.raises(InvalidInputError, match="cut short"):
        read_file(tmp_path, "result.json", content[:-20])


def test_slack_as_zip_or_folder(tmp_path):
    day = [
        {"user": "U1", "ts": "1614589260.1", "text": "&gt; theirs\n<@U2> see <https://example.org|this> &amp; that"},
        {"user": "U2", "ts": "1614589261.1", "text": "joined", "subtype": "channel_join"},
        {"user": "U2", "ts": "1614589262.1", "text": "Built", "bot_id": "B1"},
    ]
    users = [{"id": "U1", "name": "ann", "profile": {"real_name": "Ann"}}, {"id": "U2", "name": "bo"}]
    files = {"users.json": json.dumps(users), "channels.json": "[]", "garden/2021-03-01.json": json.dumps(day)}
    for path in write_zip(tmp_path / "c.zip", files), write_folder(tmp_path / "c", files):
        documents, reading = read(path)
        assert said(documents) == [("Ann", "@bo see this & that")]
        assert (set(reading.removed), reading.skipped) == ({"quotations", "system lines", "bots' messages"}, [])


def test_sms_backup(tmp_path):
    content = """<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><!--By a phone--><smses>
    <sms address="+447700900123" date="1614589260000" type="1" body="Hi &#55357;&#56832;" contact_name="Ann"/>
    <sms address="07700 900123" date="1614589270000" type="2" body="Hello&#10;you" contact_name="Ann"/>
    <sms address="07700900123" date="1614589280000" type="1" body="Liked “Hello you”" contact_name="Ann"/>
    <mms address="+447700900123~+447700900456" date="1614589290000" msg_box="1" contact_name="Ann, Bo">
    <parts><part ct="image/png" data="AAAA"/><part ct="text/plain" text="Look"/></parts>
    <addrs><addr address="+447700900456" type="137"/></addrs></mms></smses>"""
    documents, reading = read_file(tmp_path, "sms.xml", content)
    assert said(documents) == [("Ann", "Hi 😀"), ("Me", "Hello\nyou"), ("+447700900456", "Look")]
    assert reading.removed == {"quotations": 1, "media stubs": 1}


@pytest.mark.parametrize(
    "table",
    [
        "From;Date;Message\nAnn;1/3/21 9:00;One\nBo;1/3/21 9:01;Hi\nAnn;1/3/21 9:02;Two",
        "AuthorID,Author,Date,Content\n1,Ann,2021-03-01T09:00,One\n2,Bo,2021-03-01,Hi\n1,Ann,2021-03-01T10:00,Two\n"
        "3,Cy,2021-03-01,Joined the server.",
        "Sender,Chat ID,Body\nAnn,7,<p>One</p>\nBo,7,<blockquote>One</blockquote><p>Hi</p>\nAnn,7,Two",
    ],
)
def test_tables_of_messages(tmp_path, table):
    assert said(read_file(tmp_path, "c.csv", table)[0]) == [("Ann", "One\nTwo"), ("Bo", "Hi")]


@pytest.mark.parametrize("header", ["author,date,genre", "from,date,subject", "sender,date,id"])
def test_other_tables_keep_a_document_a_row(tmp_path, header):
    assert len(read_file(tmp_path, "c.csv", f"{header},text\nA,2021-03-01,x,One\nA,2021-03-01,y,Two")[0]) == 2


def test_a_table_of_raw_mail_is_no_chat():
    assert not read_senders(b'from,date,text\nA,2021-03-01,"From: a@example.org\nTo: b\nSubject: c\n\nHi"', "c.csv")


def test_limits(tmp_path):
    crowd = "".join(f"1/3/21, 09:10 - P{n}: Hi\n" for n in range(MOST_SENDERS + 1))
    with pytest.raises(LimitError, match="senders"):
        read_senders(crowd.encode(), "c.txt")
    with pytest.raises(LimitError, match="unpacks"):
        read_senders(write_zip(tmp_path / "c.zip", {"c.txt": crowd}).read_bytes(), "c.zip", most_bytes=100)


CHAT = f"1/3/21, 09:10 - Ann: {LETTER}\n1/3/21, 09:11 - Bo: <Media omitted>\n1/3/21, 09:12 - Bo: {NOVEL}\n"


def upload(client, path, part="file", **fields):
    return client.post(path, data={part: (io.BytesIO(CHAT.encode()), "c.txt"), **fields})


def test_a_profile_answers_for_each_sender(client, profile):
    answer = upload(client, "/v1/profile").json
    assert answer["senders"] == [
        profile(text.strip()) | {"sender": name, "text": text.strip()}
        for name, text in [("Ann", LETTER), ("Bo", NOVEL)]
    ]
    assert {prediction["reason"] for prediction in answer["predictions"].values()} == {"several_writers"}
    assert answer["removed"] == ["media stubs"]
    assert json.loads(CliRunner().invoke(main, "profile - --json", input=CHAT).stdout) == answer
    shown = CliRunner().invoke(main, "profile -", input=CHAT).stdout
    assert all(part in shown for part in ("2 senders: Ann, Bo", "Sender: Ann", "Sender: Bo"))


def test_no_upload_pools_senders(client):
    assert [result["id"] for result in upload(client, "/v1/profile/batch").json["results"]] == ["c.txt#Ann", "c.txt#Bo"]
    for refused in upload(client, "/v1/features"), upload(client, "/v1/profile", evidence="record"):
        assert refused.status_code == 422
        assert "Ann, Bo" in refused.text
    answer = upload(client, "/v1/attribute", "candidate.all", file=(io.BytesIO(LETTER.encode()), "q.txt"))
    assert answer.status_code == 200, answer.text
    assert set(answer.json["results"][0]["probabilities"]) == {"Ann", "Bo"}


def test_evidence_of_one_sender_replays(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, {"c.txt": CHAT}))
    assert "--sender" in CliRunner().invoke(main, "profile c.txt --record r.json").stderr
    assert "Ann, Bo" in CliRunner().invoke(main, "profile c.txt --sender Cy").stderr
    for line in "profile c.txt --sender ann --record r.json", "replay r.json c.txt":
        result = CliRunner().invoke(main, line)
        assert result.exit_code == 0, result.output


def test_a_chat_table_follows_the_author_column_and_has_missing_values(tmp_path):
    table = "From,Person,Age,Date,Message\nA,Ann,NA,2021-03-01,One\nB,Ann,NA,2021-03-01,Two"
    documents, _ = read_file(tmp_path, "c.csv", table, author_column="Person")
    assert said(documents) == [("Ann", "One\nTwo")]
    assert "age" not in documents[0].keys
