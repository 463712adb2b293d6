"""Grammatical errors in English, over Penn tags."""

from whowrote.languages.patterns import FULL_STOP, UNBROKEN, WORD, after, any_but, tag, word

_FINITE = tag(r"(?:\S+\+)?(?:VB[DPZ]?|MD)(?:\+\S+)?")
_SUBJECT = word("i he she we they")
# Taggers often miss a lone verb, so anything that hints at one clears a sentence.
_MAY_MAKE_CLAUSE = "|".join([_FINITE, _SUBJECT, tag("VBN"), word(r"\w+ed"), tag("NNS") + tag("DT")])
_CLAUSE_OPENS = rf"(?:^|{word(', and but because that when so')})"
_CONTRACTED_SUBJECT = word("(?:i|he|she|we|they|it)'[a-z]+")
_SUBJECT_AND_VERB = rf"(?:{word('i he she we they it')}{_FINITE}|{_CONTRACTED_SUBJECT})"
_JOINS_CLAUSES = "|".join(
    [
        tag(r"W\S+ CC"),
        word("if when while although though because since as after before once unless until that whether"),
        r" \W",
    ]
)
_ASIDE = word("said say says think thought know mean suppose believe guess hope fear am see replied cried asked added")
_MODAL = word("would could should must can't won't wouldn't couldn't shouldn't cannot")
_PAST_ONLY = (
    "went came took gave ate wrote drove spoke broke chose began drank knew grew threw flew forgot ran sang swam did"
)
_IRREGULAR_PAST = word(f"{_PAST_ONLY} saw was were had got made said told bought brought")
_PAST = rf"(?:{_IRREGULAR_PAST}|(?= \w+[^e]ed/){tag('VB[DN]')})"
_VERBLESS_WORD = f"(?:(?!{_FINITE}){WORD})"
_PLURAL = r"(?= (?P<singular>\w{2,}[^\Wisu])s/)(?! (?:means|news|series|species|lens|\w+ics)/)" + tag("NNS?")
_NOUN_GOES_ON = "|".join([tag(r"NN\S* JJ VB[GN] CC POS"), word("- ' ,")])
_NUMBER = r"\d+ two three four five six seven eight nine ten"
_NOUN_AHEAD = f"(?={tag('NNS? JJ')})"

GRAMMAR = {
    "sentence fragment": [
        rf"^(?=(?:{WORD}){{3}}){any_but(_MAY_MAKE_CLAUSE)}+?{FULL_STOP}",
        rf"^{word('because although whereas')}{_VERBLESS_WORD}++{_FINITE}{_VERBLESS_WORD}*+{FULL_STOP}",
    ],
    "run-on sentence": [
        UNBROKEN,
        after(
            rf"^(?={tag('PRP.* DT NNP EX')}){any_but(f'{_FINITE}|{_JOINS_CLAUSES}')}{{0,6}}+(?!{_ASIDE}){_FINITE}"
            rf"{any_but(_JOINS_CLAUSES)}{{1,20}}+",
            rf"{word(',')}(?!{_SUBJECT}{_ASIDE}){_SUBJECT_AND_VERB}",
        ),
    ],
    "missing word": [
        word("want wants wanted need needs trying ought able") + word("go be see get know make buy find take say"),
        word("the an") + word("of to with for from is was were are") + f"(?!{word('-')})",
        after(_CLAUSE_OPENS, _SUBJECT + r"(?= \w+ing/)" + tag("VBG") + "(?<! being/VBG)(?<! having/VBG)"),
        after(_CLAUSE_OPENS, _SUBJECT + word("a an been")),
        _MODAL + word("been able"),
        word("a") + word("lot") + tag("NNS"),
    ],
    "singular/plural mismatch": [
        after(_CLAUSE_OPENS, word("he she it") + word("are have don't do aren't haven't")),
        word("we they") + word("is was has does isn't wasn't hasn't doesn't"),
        after(_CLAUSE_OPENS, word("i you") + word("is has does isn't hasn't doesn't")),
        after("^" + word("the these those my our"), tag("NNS") + word("is was has isn't wasn't doesn't")),
        word("these those several many") + tag("NN") + f"(?!{_NOUN_GOES_ON})",
        word("a an every another") + _PLURAL + f"(?!{_NOUN_GOES_ON})",
    ],
    "tense mismatch": [
        _MODAL + _PAST,
        word("didn't doesn't") + _PAST,
        word("did does") + word("not") + _PAST,
        word("i you he she we they") + word("will did") + _PAST,
        word("have has haven't hasn't hadn't i've we've they've you've") + word(_PAST_ONLY),
        rf"^{word('yesterday')}(?:{word(',')})?{_SUBJECT}(?:{tag('VB[PZ]')}|{word('will')})",
    ],
    "missing hyphen": [
        word("twenty thirty forty fifty sixty seventy eighty ninety")
        + word("one two three four five six seven eight nine"),
        word("self") + word("esteem control respect confidence aware conscious employed defense contained taught"),
        word("mother father sister brother son daughter") + word("in") + word("law"),
        word(_NUMBER) + word("year") + word("olds?"),
        after(word("a an the"), word("well ill") + tag("VBN JJ") + _NOUN_AHEAD),
        word("long short") + word("term") + _NOUN_AHEAD,
        word("full part") + word("time") + _NOUN_AHEAD,
        word("so") + word("called") + _NOUN_AHEAD,
        word("old") + word("fashioned"),
    ],
    '"that" after a comma': [word(",") + word("that") + f"(?!{word('is')}{word(', to')})"],
}
