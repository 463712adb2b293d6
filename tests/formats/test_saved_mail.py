import json
import struct

import pytest

from tests.documents import pdf_of
from tests.formats.corpus_files import read, read_file, write_folder
from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.documents import Extracted, read_document

OWN = "I can come on Friday."
BODY = f"{OWN}\n\n-----Original Message-----\nFrom: Bo\nAre you coming?\n"
RAW = f"Message-ID: <1@x>\nFrom: Ann Lee ann@example.org\nSubject: Keys\n\n{BODY}"
OTHER = "Message-ID: <2@x>\nFrom: bo at example.org (Bo)\nSubject: Soup\n\nSoup it is.\n"
MBOX = "".join(f"From - Mon Jan  1 09:00:00 2024\n{mail}\n" for mail in (RAW, OTHER))
SHOWN = "From: Lee, Ann\nSent: Monday, May 3, 2021 10:02 AM\nTo: Ray, Bo\nSubject: Keys\n"


def msg_of(strings, stated_size=4096):
    """A compound file in which each stream has eight sectors, so that it needs no mini stream."""
    free, end = 0xFFFFFFFF, 0xFFFFFFFE
    table = struct.pack("<8x4I8x", 0, 0, 0, 2) + b"".join(struct.pack("<HH12x", 0x1F, key) for key in strings)
    streams = {f"__substg1.0_{key:04X}001F": text.encode("utf-16-le") for key, text in strings.items()}
    streams["__properties_version1.0"] = table

    def entry(name, kind, right, child, start, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, right, child, start, size)
        return struct.pack("<64sHBB3I36xIQ", *fields)

    chain, directory = [0xFFFFFFFD, 2, end], entry("Root Entry", 5, free, 1, end, 0)
    for number, name in enumerate(streams, 1):
        directory += entry(name, 2, number + 1 if number < len(streams) else free, free, len(chain), stated_size)
        chain += [*range(len(chain) + 1, len(chain) + 8), end]
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 62, 3, 0xFFFE, 9, 6)
    head += struct.pack("<10I", 0, 1, 1, 0, 4096, end, 0, end, 0, 0)
    allocation = struct.pack(f"<{len(chain)}I", *chain).ljust(512, b"\xff")
    sectors = b"".join(stream.ljust(4096, b"\0") for stream in streams.values())
    return head.ljust(512, b"\xff") + allocation + directory.ljust(1024, b"\0") + sectors


PROPERTIES = {0x1000: BODY, 0x0C1A: "Ann Lee", 0x0C1F: "/O=ACME/CN=ALEE", 0x5D01: "ann@example.org"}
EMLX = f"{len(RAW)}   \n{RAW}<?xml version='1.0'?><plist/>"
SAVED = {
    "outlook.txt": f"{SHOWN}\n{BODY}".replace("\n", "\r\n").encode("utf-16"),
    "german.txt": f"Von:\tAnn\nGesendet:\tMontag\nAn:\tBo\nBetreff:\tGrüße\n\n{BODY}".encode(),
    "thunderbird.txt": f"Subject:\nKeys\nFrom:\nAnn <a@example.org>\nDate:\n3/5/21, 10:02\nTo:\nBo\n\n{BODY}".encode(),
    "gmail.txt": f"Gmail\nKeys\n1 message\nAnn <a@example.org> Mon, May 3, 2021 at 10:02\nTo: Bo\n\n{BODY}".encode(),
    "printed.pdf": pdf_of(f"Bo Ray\n{SHOWN}{BODY}"),
    "stray.eml": f"Microsoft Mail Internet Headers Version 2.0\n{RAW}".encode(),
    "old-mac.eml": RAW.replace("\n", "\r").encode(),
    "apple.emlx": EMLX.encode(),
    "outlook.msg": msg_of(PROPERTIES),
}


@pytest.mark.parametrize("name", SAVED)
def test_mail_is_read_however_it_was_saved(name):
    extracted = read_document(SAVED[name], name)
    assert extracted.text == OWN
    assert "mail headers" in extracted.removed


def test_a_memo_stays_whole():
    memo = "From: Ann\nTo: Bo\nDate: 3 May 2021\nSubject: Keys\n\nThey are found."
    assert read_document(memo.encode(), "a.txt") == Extracted(memo, [])


def test_outlook_attachments_are_counted_and_sizes_checked(monkeypatch):
    assert "2 attachments" in read_document(SAVED["outlook.msg"], "a").removed
    with pytest.raises(InvalidInputError, match=r"a\.msg is damaged"):
        read_document(msg_of(PROPERTIES, stated_size=1 << 20), "a.msg")
    monkeypatch.setattr("whowrote.formats.documents.mail.outlook.MOST_ENTRIES", 2)
    with pytest.raises(LimitError, match=r"a\.msg has more"):
        read_document(SAVED["outlook.msg"], "a.msg")


def test_a_mailbox_is_not_one_writers_document():
    with pytest.raises(InvalidInputError, match="is a mailbox"):
        read_document(MBOX.encode(), "Inbox")


BOTH = {"ann@example.org": OWN, "bo@example.org": "Soup it is."}
STORES = {
    "maildir": {"cy/cur/1614592800.M1P2.host,S=90": RAW, "di/new/1614592801.M2.host": OTHER},
    "owners": {"lee-a/all_documents/1.": OTHER, "ray-b/projects/1.": RAW},
    "apple export": {"Work.mbox/mbox": MBOX},
    "apple store": {"A/Messages/1.emlx": EMLX, "B/Messages/2.emlx": f"{len(OTHER)}\n{OTHER}"},
    "thunderbird": {"Inbox": MBOX, "Inbox.msf": "// mork"},
    "pipermail": {"2024-January.txt": MBOX},
    "outlook": {"a.msg": SAVED["outlook.msg"], "b.eml": OTHER},
    "csv": {"m.csv": f'file,message\na,"{RAW}"\nb,"{OTHER}"\nc,"{OTHER}"\n'},
    "jsonl": {"m.jsonl": "\n".join(json.dumps({"text": mail.replace("\n", "\r\n")}) for mail in (RAW, OTHER))},
}


@pytest.mark.parametrize("store", STORES)
def test_the_sender_is_the_author_wherever_mail_is_kept(tmp_path, store):
    documents, _ = read(write_folder(tmp_path, STORES[store]))
    assert sorted((document.author, document.text) for document in documents) == sorted(BOTH.items())


def test_a_label_that_the_user_gave_wins(tmp_path):
    documents, _ = read(write_folder(tmp_path, {"Ann_keys.txt": RAW, "Bo_soup.txt": OTHER}))
    assert [document.author for document in documents] == ["Ann", "Bo"]
    documents, _ = read_file(tmp_path, "m.jsonl", json.dumps({"text": RAW, "author": "Annie"}))
    assert (documents[0].author, documents[0].text) == ("Annie", OWN)


@pytest.mark.parametrize(
    "sender",
    [
        '"Lee, Ann" Ann@example.org',
        "Ann [mailto:ann@example.org]",
        "Ann <ann at example.org>",
        "'ann@example.org'",
        '"x@example.org" <ann@example.org>',
        "ann@example.org (Ann (home))",
        "Ann <SMTP:ann@example.org>",
    ],
)
def test_one_address_is_one_label(tmp_path, sender):
    documents, _ = read_file(tmp_path, "a.eml", f"From: {sender}\n\n{OWN}")
    assert documents[0].author == "ann@example.org"
