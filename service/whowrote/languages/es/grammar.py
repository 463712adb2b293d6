"""Grammatical errors in Spanish, over Universal Dependencies tags."""

from whowrote.languages.patterns import FULL_STOP, UNBROKEN, WORD, after, any_but, tag, word

_INFINITIVE = r"(?= \w*(?:ar|er|ir|ír)/)" + tag("VERB AUX")
_PLURAL_NOUN = r"(?= (?P<singular>\w{3,}[aeo])s/)(?! (?:martes|paraguas|cosmos|atlas)/)" + tag("NOUN")

GRAMMAR = {
    "sentence fragment": [rf"^(?=(?:{WORD}){{3}}){any_but(tag('VERB AUX'))}+?{FULL_STOP}"],
    "run-on sentence": [UNBROKEN],
    "missing word": [
        word("voy vas vamos van iba tengo tienes tenemos tienen hay") + _INFINITIVE,
        word("a") + word("pesar") + word("que"),
        word("di dio dimos dieron doy") + word("cuenta") + word("que"),
    ],
    "singular/plural mismatch": [
        r" (?:los|las|unos|unas|mis|tus|sus)/DET(?= (?P<singular>\w+[aeo])/)" + tag("NOUN") + f"(?!{word('-')})",
        r" (?:el|la|un|una|mi|tu|su)/DET" + _PLURAL_NOUN,
        after("^", word("ellos ellas nosotros") + word("es está tiene fue era va")),
        after("^", word("él ella yo") + word("son están tienen fueron eran van")),
    ],
    "tense mismatch": [
        word("he has ha hemos han había habían") + word(r"\w{2,}ó \w{2,}(?:aron|ieron) fue hizo dijo tuvo"),
        word("ayer anoche") + word(r"\w+[aei]r(?:á|án|ás) iré irá"),
        word("si") + word(r"tendría habría sería podría") + rf"(?=(?:{WORD}){{1,8}}{word(',')})",
    ],
}
