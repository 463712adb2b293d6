import pytest

from tests.documents import mail_of
from whowrote.formats.documents import Extracted
from whowrote.formats.documents.mail import own_words, parse_message

OWN = "I can come on Friday.\nShall I bring the keys?"
THEIRS = "Howdy, are you coming?"
ENDINGS = {
    "gmail": f"On Mon, 3 May 2021 at 10:02, Bo Ray <\nbo@example.org> wrote:\n\n> {THEIRS}",
    "gmail es": f"El lun, 3 may 2021 a las 10:02, Bo Ray (<bo@example.org>)\nescribió:\n\n> {THEIRS}",
    "no date": f"Bo Ray writes:\n> {THEIRS}",
    "unmarked": f"On 3 May 2021, Bo wrote:\n\n{THEIRS}",
    "outlook": f" -----Original Message-----\nFrom: Bo\nSent: Monday\n\n{THEIRS}",
    "outlook rule": f"{'_' * 32}\nFrom: Bo\nSent: Monday\nTo: Ann\nSubject: Keys\n\n{THEIRS}",
    "outlook es": f"De: Bo\nEnviado el: lunes\nPara: Ann\nAsunto: Llaves\n\n{THEIRS}",
    "outlook de": f"Von: Bo\nGesendet: Montag\nAn: Ann\nBetreff: Hallo\n\n{THEIRS}",
    "notes": f"Bo Ray\n05/03/2001 10:02 AM\nTo: Ann Lee\ncc:\nSubject: Keys\n\n{THEIRS}",
    "notes forward": f"------- Forwarded by Ann Lee on 05/03/2001\n10:02 AM -------\n\n{THEIRS}",
    "forward": f"---------- Forwarded message ---------\nFrom: Bo\n\n{THEIRS}",
    "apple forward": f"Begin forwarded message:\n\n{THEIRS}",
    "forward es": f"Inicio del mensaje reenviado:\n\n{THEIRS}",
    "delimiter": "-- \nAll that glitters is not gold.",
    "trimmed delimiter": "--\nAcme Ltd",
    "name": "Ann",
    "card": "Dr A. Lee\nHead of Sales, Acme Ltd\nTel: +44 20 7946 0000",
    "phone": "Sent from my iPhone",
    "phone es": "Enviado desde mi iPhone",
    "disclaimer": "Ann Lee\n\nThis email is confidential and meant only for\nthe intended recipient.",
}


def read(message):
    return own_words(parse_message(bytes(message)))


@pytest.mark.parametrize("ending", ENDINGS)
def test_only_the_senders_words_are_kept(ending):
    own = read(mail_of(f"{OWN}\n\n{ENDINGS[ending]}"))
    assert (own.text, bool(own.removed)) == (OWN, True)


@pytest.mark.parametrize(
    "text",
    [
        "Listen.\nOn this matter Dickens wrote:\nit was the best of times.",
        "On 3 May 1850 Dickens wrote a letter.\nFrom: Leeds\nTo: York\nDate: Friday\nIs that right?",
        "First part.\n--\nThe second part is here, and it is as much mine as the first.",
        "Hi Bo,\nThanks!\nI will look at it tomorrow",
        "Hi Bo,\nThanks!\nsee you there",
        "Please buy these:\n\nmilk\neggs",
        "A line of mine.\n" * 1200 + "The end.",
    ],
    ids=range(7),
)
def test_own_words_that_look_like_markers_are_kept(text):
    assert read(mail_of(text)) == Extracted(text, [])


def test_answers_between_quotes_are_kept_and_so_is_the_closing():
    text = "On 3 May 2021, Bo wrote:\n> Coming?\nYes, I am.\n\n>> Old\n> Keys?\nNo keys.\n\nBest wishes,\nAnnie"
    assert read(mail_of(text)) == Extracted(
        "Yes, I am.\n\nNo keys.\n\nBest wishes,", ["quoted reply (4 lines)", "signature"]
    )


def test_a_mailbox_escape_is_not_a_quote():
    assert read(mail_of("It is far.\n>From here it is a mile.")).text == "It is far.\nFrom here it is a mile."


@pytest.mark.parametrize(
    "rest",
    [
        '<div class="gmail_signature">Acme is the best.</div><div class="gmail_quote"><div>On Mon, 3 May 2021, Bo '
        f"&lt;bo@example.org&gt; wrote:<br></div><blockquote><p>{THEIRS}</p>More</blockquote></div>",
        f"<hr><div><b>From:</b> Bo<br><b>Sent:</b> Monday<br><b>Subject:</b> Keys</div><p>{THEIRS}</p>",
        f"<p>De: Bo</p><p>Enviado: lunes</p><p>Asunto: Llaves</p><p>{THEIRS}</p>",
    ],
)
def test_html_only_mail(rest):
    assert read(mail_of(f"<div>{OWN.replace(chr(10), '<br>')}</div>{rest}", "html")).text == OWN


def test_alternatives_count_once_and_attachments_never():
    message = mail_of(OWN)
    message.add_alternative(f"<p>{OWN}</p>", "html")
    message.add_attachment(THEIRS, filename="notes.txt")
    message.add_attachment(mail_of(THEIRS))
    assert read(message) == Extracted(OWN, ["2 attachments"])


@pytest.mark.parametrize(
    ("text", "charset", "encoding"),
    [
        ("Χθες", "iso-8859-7", "iso-8859-7"),
        ("“£3”", "us-ascii", "cp1252"),
        ("café", "unknown-8bit", "utf-8"),
        ("café €", "iso-8859-15", "utf-16"),
        ("昨日", "iso-2022-jp", "iso-2022-jp"),
    ],
)
def test_charsets(text, charset, encoding):
    content = f"Content-Type: text/plain; charset={charset}\r\n\r\n{text}\r\n".encode(encoding)
    assert own_words(parse_message(content)).text == text
