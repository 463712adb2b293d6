"""Grammar slips, by patterns over tagged tokens. The patterns are narrow: a false alarm is worse than a miss.

A passage is matched as ` word/TAG word/TAG`, with a line for each sentence.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from whowrote.features.slips.slip import Slip, TokenList
from whowrote.text.spelling import word_list

_END = r"(?!\S)"


def _word(choices: str) -> str:
    return rf" (?:{'|'.join(choices.split())})/\S++"


def _tag(choices: str) -> str:
    return rf" [^\s/]++/(?:{'|'.join(choices.split())}){_END}"


def _after(context: str, slip: str) -> str:
    """Only `slip` is pointed at."""
    return f"{context}(?P<slip>{slip})"


def _any_but(excluded: str) -> str:
    return rf"(?:(?!{excluded}) \S++)"


_WORD = r" \w\S*+"
# Fifty words with no sign between them. Matching only from a sign or a line's start keeps it linear.
_UNBROKEN = _after(r"(?:^| [^\w\s]\S*+)", rf"(?:{_WORD}){{50,}}+")
_FULL_STOP = _word(r"\.") + "$"

_FINITE = _tag(r"(?:\S+\+)?(?:VB[DPZ]?|MD)(?:\+\S+)?")
_SUBJECT = _word("i he she we they")
# Taggers often miss a lone verb, so anything that hints at one clears a sentence.
_MAY_MAKE_CLAUSE = "|".join([_FINITE, _SUBJECT, _tag("VBN"), _word(r"\w+ed"), _tag("NNS") + _tag("DT")])
_CLAUSE_OPENS = rf"(?:^|{_word(', and but because that when so')})"
_CONTRACTED_SUBJECT = _word("(?:i|he|she|we|they|it)'[a-z]+")
_SUBJECT_AND_VERB = rf"(?:{_word('i he she we they it')}{_FINITE}|{_CONTRACTED_SUBJECT})"
_JOINS_CLAUSES = "|".join(
    [
        _tag(r"W\S+ CC"),
        _word("if when while although though because since as after before once unless until that whether"),
        r" \W",
    ]
)
_ASIDE = _word("said say says think thought know mean suppose believe guess hope fear am see replied cried asked added")
_MODAL = _word("would could should must can't won't wouldn't couldn't shouldn't cannot")
_PAST_ONLY = (
    "went came took gave ate wrote drove spoke broke chose began drank knew grew threw flew forgot ran sang swam did"
)
_IRREGULAR_PAST = _word(f"{_PAST_ONLY} saw was were had got made said told bought brought")
_PAST = rf"(?:{_IRREGULAR_PAST}|(?= \w+[^e]ed/){_tag('VB[DN]')})"
_VERBLESS_WORD = f"(?:(?!{_FINITE}){_WORD})"
_PLURAL = r"(?= (?P<singular>\w{2,}[^\Wisu])s/)(?! (?:means|news|series|species|lens|\w+ics)/)" + _tag("NNS?")
_NOUN_GOES_ON = "|".join([_tag(r"NN\S* JJ VB[GN] CC POS"), _word("- ' ,")])
_NUMBER = r"\d+ two three four five six seven eight nine ten"
_NOUN_AHEAD = f"(?={_tag('NNS? JJ')})"

_ENGLISH = {
    "sentence fragment": [
        rf"^(?=(?:{_WORD}){{3}}){_any_but(_MAY_MAKE_CLAUSE)}+?{_FULL_STOP}",
        rf"^{_word('because although whereas')}{_VERBLESS_WORD}++{_FINITE}{_VERBLESS_WORD}*+{_FULL_STOP}",
    ],
    "run-on sentence": [
        _UNBROKEN,
        _after(
            rf"^(?={_tag('PRP.* DT NNP EX')}){_any_but(f'{_FINITE}|{_JOINS_CLAUSES}')}{{0,6}}+(?!{_ASIDE}){_FINITE}"
            rf"{_any_but(_JOINS_CLAUSES)}{{1,20}}+",
            rf"{_word(',')}(?!{_SUBJECT}{_ASIDE}){_SUBJECT_AND_VERB}",
        ),
    ],
    "missing word": [
        _word("want wants wanted need needs trying ought able") + _word("go be see get know make buy find take say"),
        _word("the an") + _word("of to with for from is was were are") + f"(?!{_word('-')})",
        _after(_CLAUSE_OPENS, _SUBJECT + r"(?= \w+ing/)" + _tag("VBG") + "(?<! being/VBG)(?<! having/VBG)"),
        _after(_CLAUSE_OPENS, _SUBJECT + _word("a an been")),
        _MODAL + _word("been able"),
        _word("a") + _word("lot") + _tag("NNS"),
    ],
    "singular/plural mismatch": [
        _after(_CLAUSE_OPENS, _word("he she it") + _word("are have don't do aren't haven't")),
        _word("we they") + _word("is was has does isn't wasn't hasn't doesn't"),
        _after(_CLAUSE_OPENS, _word("i you") + _word("is has does isn't hasn't doesn't")),
        _after("^" + _word("the these those my our"), _tag("NNS") + _word("is was has isn't wasn't doesn't")),
        _word("these those several many") + _tag("NN") + f"(?!{_NOUN_GOES_ON})",
        _word("a an every another") + _PLURAL + f"(?!{_NOUN_GOES_ON})",
    ],
    "tense mismatch": [
        _MODAL + _PAST,
        _word("didn't doesn't") + _PAST,
        _word("did does") + _word("not") + _PAST,
        _word("i you he she we they") + _word("will did") + _PAST,
        _word("have has haven't hasn't hadn't i've we've they've you've") + _word(_PAST_ONLY),
        rf"^{_word('yesterday')}(?:{_word(',')})?{_SUBJECT}(?:{_tag('VB[PZ]')}|{_word('will')})",
    ],
    "missing hyphen": [
        _word("twenty thirty forty fifty sixty seventy eighty ninety")
        + _word("one two three four five six seven eight nine"),
        _word("self") + _word("esteem control respect confidence aware conscious employed defense contained taught"),
        _word("mother father sister brother son daughter") + _word("in") + _word("law"),
        _word(_NUMBER) + _word("year") + _word("olds?"),
        _after(_word("a an the"), _word("well ill") + _tag("VBN JJ") + _NOUN_AHEAD),
        _word("long short") + _word("term") + _NOUN_AHEAD,
        _word("full part") + _word("time") + _NOUN_AHEAD,
        _word("so") + _word("called") + _NOUN_AHEAD,
        _word("old") + _word("fashioned"),
    ],
    '"that" after a comma': [_word(",") + _word("that") + f"(?!{_word('is')}{_word(', to')})"],
}

_INFINITIVE = r"(?= \w*(?:ar|er|ir|ír)/)" + _tag("VERB AUX")
_PLURAL_NOUN = r"(?= (?P<singular>\w{3,}[aeo])s/)(?! (?:martes|paraguas|cosmos|atlas)/)" + _tag("NOUN")
_SPANISH = {
    "sentence fragment": [rf"^(?=(?:{_WORD}){{3}}){_any_but(_tag('VERB AUX'))}+?{_FULL_STOP}"],
    "run-on sentence": [_UNBROKEN],
    "missing word": [
        _word("voy vas vamos van iba tengo tienes tenemos tienen hay") + _INFINITIVE,
        _word("a") + _word("pesar") + _word("que"),
        _word("di dio dimos dieron doy") + _word("cuenta") + _word("que"),
    ],
    "singular/plural mismatch": [
        r" (?:los|las|unos|unas|mis|tus|sus)/DET(?= (?P<singular>\w+[aeo])/)" + _tag("NOUN") + f"(?!{_word('-')})",
        r" (?:el|la|un|una|mi|tu|su)/DET" + _PLURAL_NOUN,
        _after("^", _word("ellos ellas nosotros") + _word("es está tiene fue era va")),
        _after("^", _word("él ella yo") + _word("son están tienen fueron eran van")),
    ],
    "tense mismatch": [
        _word("he has ha hemos han había habían") + _word(r"\w{2,}ó \w{2,}(?:aron|ieron) fue hizo dijo tuvo"),
        _word("ayer anoche") + _word(r"\w+[aei]r(?:á|án|ás) iré irá"),
        _word("si") + _word(r"tendría habría sería podría") + rf"(?=(?:{_WORD}){{1,8}}{_word(',')})",
    ],
}


@cache
def _rules(language: str) -> list[tuple[str, re.Pattern[str]]]:
    table = {"en": _ENGLISH, "es": _SPANISH}[language]
    return [(name, re.compile(pattern, re.MULTILINE)) for name, patterns in table.items() for pattern in patterns]


def grammar_slips(reading: TokenList, tags: list[str]) -> Iterator[Slip]:
    cells = [f" {word}/{tag}" for word, tag in zip(reading.words, tags, strict=True)]
    for opener in reading.openers - {0}:
        cells[opener - 1] += "\n"
    ends, tagged = list(accumulate(map(len, cells))), "".join(cells)
    common = word_list(reading.language).rank
    for name, pattern in _rules(reading.language):
        for match in pattern.finditer(tagged):
            # A noun's number shows only if it has both forms: "el lunes" merely looks plural.
            singular = match.groupdict().get("singular")
            if singular is None or (singular in common and f"{singular}s" in common):
                start, end = match.span("slip" if "slip" in pattern.groupindex else 0)
                yield reading.slip(name, bisect_right(ends, start), bisect_right(ends, end - 1))
