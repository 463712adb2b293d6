"""Grammatical errors in Spanish, over Universal Dependencies tags."""

from whowrote.languages.patterns import FULL_STOP, UNBROKEN, WORD, after, any_but, cue, tag, word

_INFINITIVE = r"(?= \w*(?:ar|er|ir|ír)/)" + tag("VERB AUX")
_PLURAL_NOUN = r"(?= (?P<singular>\w{3,}[aeo])s/)(?! (?:martes|paraguas|cosmos|atlas)/)" + tag("NOUN")

GRAMMAR = {
    "sentence fragment": [rf"^(?=(?:{WORD}){{3}}){any_but(tag('VERB AUX'))}+?{FULL_STOP}"],
    "run-on sentence": [UNBROKEN],
    "missing word": [
        cue("voy vas vamos van iba tengo tienes tenemos tienen hay") + _INFINITIVE,
        cue("a") + cue("pesar") + cue("que"),
        cue("di dio dimos dieron doy") + cue("cuenta") + cue("que"),
    ],
    "singular/plural mismatch": [
        r" (?:los|las|unos|unas|mis|tus|sus)/DET(?= (?P<singular>\w+[aeo])/)" + tag("NOUN") + f"(?!{word('-')})",
        r" (?:el|la|un|una|mi|tu|su)/DET" + _PLURAL_NOUN,
        after("^", cue("ellos ellas nosotros") + cue("es está tiene fue era va")),
        after("^", cue("él ella yo") + cue("son están tienen fueron eran van")),
    ],
    "tense mismatch": [
        cue("he has ha hemos han había habían") + word(r"\w{2,}ó \w{2,}(?:aron|ieron) fue hizo dijo tuvo"),
        cue("ayer anoche") + word(r"\w+[aei]r(?:á|án|ás) iré irá"),
        cue("si") + word(r"tendría habría sería podría") + rf"(?=(?:{WORD}){{1,8}}{word(',')})",
    ],
}
