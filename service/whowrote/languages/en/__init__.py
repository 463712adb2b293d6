"""English, with Penn tags and US spelling."""

import re
from collections.abc import Iterator
from pathlib import Path

from whowrote.languages.base import Language, Spelling, Stemmer, Tagging, expansions
from whowrote.languages.en.grammar import GRAMMAR
from whowrote.languages.en.habits import HABITS

_FOLDER = Path(__file__).parent
_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD LS",
    "PART": "TO POS",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "SYM $",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
_CLITICS = re.compile(r"(.+?)(n't|'s|'m|'d|'re|'ve|'ll)('ve)?", re.IGNORECASE)
_WITHOUT_APOSTROPHE = (
    "can+not gon+na wan+na got+ta out+ta do+nt does+nt did+nt is+nt are+nt was+nt were+nt ai+nt ca+nt wo+nt "
    "could+nt should+nt would+nt has+nt have+nt had+nt i+m i+ve you+re you+ve they+re that+s there+s what+s"
)
_CUTS = {word.replace("+", ""): word.index("+") for word in _WITHOUT_APOSTROPHE.split()}
_ABBREVIATIONS = expansions(
    "u=you, ur=your, pls plz=please, thx thnx tnx=thanks, ppl=people, b4=before, bc cuz coz cos bcoz=because, "
    "tho=though, thru=through, nite=night, tonite 2nite=tonight, 2day=today, tmrw tmr 2moro=tomorrow, gr8=great, "
    "l8r=later, btw=by the way, fyi=for your information, imo=in my opinion, imho=in my humble opinion, "
    "afaik=as far as I know, iirc=if I recall correctly, asap=as soon as possible, idk=I don't know, "
    "tbh=to be honest, omg=oh my God, lol=laughing out loud, brb=be right back, nvm=never mind, abt=about, "
    "msg=message, approx=approximately, esp=especially, govt=government, dept=department, info=information, "
    "yr=year, yrs=years, hrs=hours, mins=minutes, wk=week, prob prolly=probably, rly=really, sry=sorry, "
    "bday=birthday, bf=boyfriend, gf=girlfriend, pic=picture, pics=pictures, wrt=with respect to, "
    "fwiw=for what it's worth, otoh=on the other hand"
)


def _split_clitics(token: str) -> tuple[str, ...]:
    if cut := _CUTS.get(token.lower()):
        return token[:cut], token[cut:]
    if "'" in token and (match := _CLITICS.fullmatch(token)):
        return tuple(part for part in match.groups() if part)
    return (token,)


def _with_apostrophe(word: str) -> Iterator[str]:
    for at in range(len(word)):
        # "thats" lacks an apostrophe, but a longer word in "s" is more likely a plural.
        if word[at:] != "s" or len(word) <= 6:
            yield f"{word[:at]}'{word[at:]}"


ENGLISH = Language(
    code="en",
    name="English",
    markers="the and that with you this have it it's my they but not are what from she his had would there "
    "which were about just i'm don't been when your their be",
    marker_share=0.10,
    mistaken_for=("pcm",),
    countries={
        "AU": "Australia",
        "CA": "Canada",
        "GB": "United Kingdom",
        "IE": "Ireland",
        "NZ": "New Zealand",
        "US": "United States",
    },
    function_words=_FOLDER / "function-words.txt",
    pronouns="i me my mine myself we us our ours ourselves you your yours yourself yourselves ye thou thee thy thine "
    "thyself he him his himself she her hers herself it its itself they them their theirs themselves",
    stemmer=Stemmer(
        "english", "running ponies generously nationalization agreed hopefulness skies dog's electrical adjustment"
    ),
    tagging=Tagging(
        weights=_FOLDER / "tagger.crfsuite.xz",
        split_clitics=_split_clitics,
        proper_noun="NNP",
        universal={tag: name for name, penn in _PENN_TAGS.items() for tag in penn.split()},
        interrogative_tags=frozenset({"WDT", "WP", "WP$", "WRB"}),
    ),
    spelling=Spelling(
        folder=_FOLDER / "spelling",
        alphabet="abcdefghijklmnopqrstuvwxyz'",
        restore_marks=_with_apostrophe,
        contraction=re.compile(r"(.+)('(?:s|d|ll|ve|re|n))"),
        variety="British",
        standard="American",
        abbreviations=_ABBREVIATIONS,
        rightly_doubled=frozenset(
            {"had", "that", "her", "very", "so", "no", "ha", "bye", "blah", "really", "many", "long", "far", "do"}
        ),
    ),
    grammar=GRAMMAR,
    habits=HABITS,
)
