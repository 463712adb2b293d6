"""Slips that show without a tagger: abbreviations, shouting, and doubled words and signs."""

import re
from collections.abc import Iterator

from whowrote.features.slips.slip import Slip, TokenList
from whowrote.text.spelling import WordList, word_list


def _expansions(pairs: str) -> dict[str, str]:
    return {short: full for shorts, full in (p.split("=") for p in pairs.split(", ")) for short in shorts.split()}


ABBREVIATIONS = {
    "en": _expansions(
        "u=you, ur=your, pls plz=please, thx thnx tnx=thanks, ppl=people, b4=before, bc cuz coz cos bcoz=because, "
        "tho=though, thru=through, nite=night, tonite 2nite=tonight, 2day=today, tmrw tmr 2moro=tomorrow, gr8=great, "
        "l8r=later, btw=by the way, fyi=for your information, imo=in my opinion, imho=in my humble opinion, "
        "afaik=as far as I know, iirc=if I recall correctly, asap=as soon as possible, idk=I don't know, "
        "tbh=to be honest, omg=oh my God, lol=laughing out loud, brb=be right back, nvm=never mind, abt=about, "
        "msg=message, approx=approximately, esp=especially, govt=government, dept=department, info=information, "
        "yr=year, yrs=years, hrs=hours, mins=minutes, wk=week, prob prolly=probably, rly=really, sry=sorry, "
        "bday=birthday, bf=boyfriend, gf=girlfriend, pic=picture, pics=pictures, wrt=with respect to, "
        "fwiw=for what it's worth, otoh=on the other hand"
    ),
    "es": _expansions(
        "q k ke=que, xq pq xk porq=porque, tb tmb tbn=también, x=por, xa=para, xo=pero, d=de, dnd=donde, "
        "bn=bien, msj=mensaje, tq=te quiero, tqm tkm=te quiero mucho, xfa porfa=por favor, bss=besos, "
        "finde=fin de semana, grax=gracias, salu2=saludos, aprox=aproximadamente, info=información, "
        "cdo=cuando, tmp=tampoco, ntp=no te preocupes, hs=horas"
    ),
}
_RIGHTLY_DOUBLED = {
    "en": {"had", "that", "her", "very", "so", "no", "ha", "bye", "blah", "really", "many", "long", "far", "do"},
    "es": {"muy", "no", "sí", "ja", "je", "bla", "casi", "ya", "para", "como"},
}
# Spelt like a word, but capitals are their standard form.
_INITIALISMS = {"us", "it", "ok", "am", "pm", "ad", "id", "tv", "la", "ii", "iii", "iv", "vi", "xi", "aids", "who"}
# By length, how common a short word must be for capitals not to mean an acronym.
_WORST_RANK = {1: 0, 2: 300, 3: 3000}
# The slashes of a link are not the writer's doing.
_REPEATED_SIGN = re.compile(r"://|([^\w\sⓃ]|_)\1+")


def typing_habits(reading: TokenList) -> Iterator[Slip]:
    abbreviations, rightly_doubled = ABBREVIATIONS[reading.language], _RIGHTLY_DOUBLED[reading.language]
    known, previous = word_list(reading.language), ""
    for at, word in enumerate(reading.words):
        if word == previous and word.isalpha() and word not in rightly_doubled and reading.as_written(at).islower():
            yield reading.slip("repeated word", at - 1, at, word)
        previous = word
        if word in abbreviations:
            if not reading.is_in_identifier(at) and (len(word) > 1 or _is_lone_small_letter(reading, at)):
                yield reading.slip("abbreviated word", at, at, abbreviations[word])
        elif reading.as_written(at).isupper() and _is_ordinary(word, known) and not reading.is_in_identifier(at):
            yield reading.slip("ALL CAPS word", at, at, word)
    for match in _REPEATED_SIGN.finditer(reading.string):
        if match[1]:
            yield Slip(f"repeated sign: {match[1]}", *match.span(), match[1])


def _is_ordinary(word: str, known: WordList) -> bool:
    if word in _INITIALISMS:
        return False
    if len(word) in _WORST_RANK:
        return known.rank.get(word, len(known.rank)) < _WORST_RANK[len(word)]
    return word in known


def _is_lone_small_letter(reading: TokenList, at: int) -> bool:
    """Not an initial, an item of a list, or a part of "u.s." or "u-turn"."""
    start, end = reading.starts[at], reading.ends[at]
    before, after = reading.string[max(start - 1, 0) : start], reading.string[end : end + 2]
    is_joined = after[:1] == ")" or (after[:1] in ".-" and after[1:].isalnum())
    return reading.as_written(at).islower() and not before.strip() and not is_joined
