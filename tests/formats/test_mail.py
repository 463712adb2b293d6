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
    "groupwise": f">>> Bo Ray 5/3/2021 10:02 AM >>>\n{THEIRS}",
    "groupwise de": f">>> Bo Ray <bo@example.org> 03.05.2021 10:02 >>>\n> {THEIRS}",
    "zoho fr": f"---- Le lun., 03 mai 2021 10:02:00 +0200 Bo <bo@example.org> a écrit ----\n{THEIRS}",
    "yahoo": f"   On Monday, May 3, 2021, 10:02:00 AM GMT, Bo <bo@example.org> wrote:  {THEIRS}",
    "old yahoo": f"--- Bo Ray <bo@example.org> wrote:\n{THEIRS}",
    "notes with no colons": f"Bo Ray/Acme\n03.05.2001 10:02\n\nTo\nAnn Lee\ncc\n\nSubject\nKeys\n\n{THEIRS}",
    "notes 8": f"From:\tBo/Acme\nTo:\tAnn/Acme\nDate:\t05/03/2011 10:02 AM\nSubject:\tKeys\n\n{THEIRS}",
    "outlook fr": f"De\xa0: Bo\nEnvoyé\xa0: lundi\nÀ\xa0: Ann;\nCy\nObjet\xa0: Clés\n\n{THEIRS}",
    "outlook pl": f"*Od:* Bo\n*Wysłano:* 3 maja\n*Do:* Ann\n*Temat:* Klucze\n\n{THEIRS}",
    "apple it": f"Il giorno 3 mag 2021, alle ore 10:02, Bo <bo@example.org> ha\nscritto:\n\n{THEIRS}",
    "gmail fi": f"ma 3. toukok. 2021 klo 10.02 Bo (bo@example.org) kirjoitti:\n\n> {THEIRS}",
    "gmail with no verb": f"2021-05-03 10:02 GMT+02:00 Bo Ray <\nbo@example.org>:\n> {THEIRS}",
    "cc:Mail": f"{'_' * 20}Reply Separator{'_' * 20}\nSubject: Keys\n\n{THEIRS}",
    "wrapped groupwise": f">>> Bo <bo@example.org> 05/03/21 10:02AM\n>>>\n{THEIRS}",
    "wrapped zoho": f"---- On Mon, 03 May 2021 10:02:00 +0000 Bo\n<bo@example.org> wrote ----\n{THEIRS}",
    "gmail ru": f"пн, 3 мая 2021 г. в 10:02, Bo <bo@example.org>:\n\n{THEIRS}",
    "majordomo": "To unsubscribe from this list: send a line in\nthe body of a message to m@example.org",
    "uuencoded": "begin 644 a.gif\nM1TE&.#EA\n`\nend",
    "initials": f"  BR> {THEIRS}",
    "bars": f"Bo wrote:\n| {THEIRS}",
    "wrapped": f"> {'and so on ' * 7}until\nthe line was moved down with no mark\n> {THEIRS}",
    "wrapped last": f"> {'and so on ' * 7}until\nit ends.",
    "mailman 3": f"{'_' * 47}\nKeys mailing list -- keys@example.org\nTo unsubscribe send an email to x@example.org",
    "groups": "--\nYou received this message because you are subscribed to Keys.\nTo unsubscribe, mail k@example.org",
    "hotmail": f"{'_' * 65}\nShare your photos with the world!\nhttp://example.org/photos",
    "antivirus": "---\nThis email has been checked for viruses by Acme.\nhttps://example.org",
    "disclaimer de": "Diese E-Mail enthält vertrauliche Informationen. Wenn Sie nicht der\nrichtige Adressat sind",
    "long disclaimer": "*****\nDISCLAIMER\n\nIt is confidential and for the addressee.\n\nAcme accepts no liability.",
    "stubs": "<<keys.doc>> [cid:image001.png@01D7]\n\t[[alternative HTML version deleted]]",
    "key": "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nQUJD\n-----END PGP PUBLIC KEY BLOCK-----",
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
        "The plan.\n\nFrom: the gate\nTo: the lake\nDate: 3 May, 10:00\nSubject: boots\n\nDo come along.",
        "Send this.\n\nTo: help@example.org\nCc: me\nSubject: keys\n\nThey answer fast.",
        "News.\n\nDisclaimer: this is only a guess.\n\nThe roof will hold.",
        "This email is confidential, as I am not sure of the intended recipient.\n\nKeep it.",
        "I wrote to bo@example.org and said:\nbring the keys along.",
        "Send it to the addressee today. It is confidential.",
        "Listen.\nOn 3 May 2021 the council wrote:\nno more sheds.\n\nThat is absurd.",
        "Listen.\nOn 3/5/2021 10:30 she said:\nno more sheds.",
        "To unsubscribe, go to https://example.org and wait. It worked for me.",
        "We counted them.\n>100 were left over.",
        "The sizes:\n| a | b |\n| 1 | 2 |\nThat is all.",
        "Caution: the dog is outside.\n\nShut the gate.",
        f"One thing.\n{'-' * 50}\nI left that mailing list, see http://example.org for why.",
    ],
    ids=range(20),
)
def test_own_words_that_look_like_markers_are_kept(text):
    assert read(mail_of(text)) == Extracted(text, [])


def test_answers_between_quotes_are_kept_and_so_is_the_closing():
    text = "On 3 May 2021, Bo wrote:\n> Coming?\nYes, I am.\n\n>> Old\n> Keys?\nNo keys.\n\nBest wishes,\nAnnie"
    assert read(mail_of(text)) == Extracted(
        "Yes, I am.\n\nNo keys.\n\nBest wishes,", ["quoted reply (4 lines)", "signature"]
    )


@pytest.mark.parametrize(
    ("text", "removed"),
    [
        (f"[EXTERNAL EMAIL]\n{OWN}", "external-sender banner"),
        (f"ACHTUNG: Diese Mail kommt von außerhalb.\nKlicken Sie nicht auf Links.\n{OWN}", "external-sender banner"),
        (f"This message is confidential and for the addressee.\n\n{OWN}", "disclaimer"),
        (f"{OWN}-------- Original message --------From: Bo {THEIRS}", "original message (1 line)"),
        (f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\n{OWN}\n-----BEGIN PGP SIGNATURE-----\nQQ", "PGP armour"),
    ],
)
def test_what_stands_around_the_senders_words_is_named(text, removed):
    assert read(mail_of(text)) == Extracted(OWN, [removed])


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
