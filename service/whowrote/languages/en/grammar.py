"""Grammatical errors in English, over Penn tags."""

from whowrote.languages.patterns import FULL_STOP, UNBROKEN, WORD, after, any_but, cue, tag, word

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
_MODAL = cue("would could should must can't won't wouldn't couldn't shouldn't cannot")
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
        rf"^{cue('because although whereas')}{_VERBLESS_WORD}++{_FINITE}{_VERBLESS_WORD}*+{FULL_STOP}",
    ],
    "run-on sentence": [
        UNBROKEN,
        after(
            rf"^(?={tag('PRP.* DT NNP EX')}){any_but(f'{_FINITE}|{_JOINS_CLAUSES}')}{{0,6}}+(?!{_ASIDE}){_FINITE}"
            rf"{any_but(_JOINS_CLAUSES)}{{1,20}}+",
            rf"{cue(',')}(?!{_SUBJECT}{_ASIDE}){_SUBJECT_AND_VERB}",
        ),
    ],
    "missing word": [
        cue("want wants wanted need needs trying ought able") + cue("go be see get know make buy find take say"),
        cue("the an") + cue("of to with for from is was were are") + f"(?!{word('-')})",
        after(_CLAUSE_OPENS, _SUBJECT + r"(?= \w+ing/)" + tag("VBG") + "(?<! being/VBG)(?<! having/VBG)"),
        after(_CLAUSE_OPENS, _SUBJECT + cue("a an been")),
        _MODAL + cue("been able"),
        cue("a") + cue("lot") + tag("NNS"),
    ],
    "singular/plural mismatch": [
        after(_CLAUSE_OPENS, cue("he she it") + cue("are have don't do aren't haven't")),
        cue("we they") + cue("is was has does isn't wasn't hasn't doesn't"),
        after(_CLAUSE_OPENS, cue("i you") + cue("is has does isn't hasn't doesn't")),
        after("^" + cue("the these those my our"), tag("NNS") + cue("is was has isn't wasn't doesn't")),
        cue("these those several many") + tag("NN") + f"(?!{_NOUN_GOES_ON})",
        cue("a an every another") + _PLURAL + f"(?!{_NOUN_GOES_ON})",
    ],
    "tense mismatch": [
        _MODAL + _PAST,
        cue("didn't doesn't") + _PAST,
        cue("did does") + cue("not") + _PAST,
        cue("i you he she we they") + cue("will did") + _PAST,
        cue("have has haven't hasn't hadn't i've we've they've you've") + cue(_PAST_ONLY),
        rf"^{cue('yesterday')}(?:{word(',')})?{_SUBJECT}(?:{tag('VB[PZ]')}|{word('will')})",
    ],
    "missing hyphen": [
        cue("twenty thirty forty fifty sixty seventy eighty ninety")
        + cue("one two three four five six seven eight nine"),
        cue("self") + cue("esteem control respect confidence aware conscious employed defense contained taught"),
        cue("mother father sister brother son daughter") + cue("in") + cue("law"),
        word(_NUMBER) + cue("year") + cue("old olds"),
        after(cue("a an the"), cue("well ill") + tag("VBN JJ") + _NOUN_AHEAD),
        cue("long short") + cue("term") + _NOUN_AHEAD,
        cue("full part") + cue("time") + _NOUN_AHEAD,
        cue("so") + cue("called") + _NOUN_AHEAD,
        cue("old") + cue("fashioned"),
    ],
    '"that" after a comma': [cue(",") + cue("that") + f"(?!{word('is')}{word(', to')})"],
}
