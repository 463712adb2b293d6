"""Habits of writing English. A form that is also a right word is matched only where it cannot be that word."""

from whowrote.languages.habits import (
    COMMON_HABITS,
    MISSING_APOSTROPHE,
    HabitRule,
    greeting,
    not_after,
    phrase,
    sign_off,
)

_NEGATED = "do does did is are was were ai ca wo could should would has have had must need"
_CONTRACTIONS = "i'm i've you're you've you'll you'd they're they've they'll they'd we've he's she's that's there's "
_CONTRACTIONS += "what's here's who's it'll could've should've would've"
# "wont" and "cant" are nouns after these, and "IM" is a message.
_NOT_A_NOUN = not_after("his her their my the of mr mrs ms")
_NOT_ILL = not_after("the am is are was were be been feel feels felt fall fell get got very so mentally seriously")
_NOT_AN_ID = not_after("an the my your his her their its this user")
# In "the letter to you was late", "you" is no subject.
_NO_OBJECT = not_after("to for of from with by about at on behind told gave sent showed asked met saw")
_BARE = "|".join([*(f"{verb}nt" for verb in _NEGATED.split()), *_CONTRACTIONS.replace("'", "").split()])
_AFTER_I_WILL = "be have get go do see try take send call let give make tell just never probably"
_AFTER_IT_IS = "a an the not been just so too gonna like all ok okay because what my your"


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


def _bare(pattern: str) -> HabitRule:
    return HabitRule("apostrophe", "{}", pattern, MISSING_APOSTROPHE)


def _before(word: str, following: str, *phrases: str) -> str:
    """Not before a name, as in "its A team" and "their IS department"."""
    return rf"{phrase(word)}(?!(?<=[a-z]) (?:A|IS)\b)(?=[ \n]{phrase('|'.join([_any(following), *phrases]))})"


HABITS = (
    _bare(rf"\b(?!IM\b|wont to\b){_NOT_A_NOUN}{phrase(_BARE)}"),
    HabitRule("apostrophe", "ill for I'll", _NOT_ILL + _before("ill", _AFTER_I_WILL), MISSING_APOSTROPHE),
    HabitRule("apostrophe", "id for I'd", _NOT_AN_ID + _before("id", "like love rather say"), MISSING_APOSTROPHE),
    HabitRule("apostrophe", "its for it's", _before("its", _AFTER_IT_IS, "going to"), MISSING_APOSTROPHE),
    HabitRule("apostrophe", "it's for its", _before("it's", "own")),
    HabitRule(
        "grammar",
        "{}",
        not_after("a the his her their its")
        + phrase("(?:should|could|would|must|might)(?:n'?t)? of")
        + r"(?!\s(?:course|necessity|the|a|an|his|her|their)\b)",
        '"of" for "have"',
    ),
    HabitRule("grammar", "your for you're", _before("your", "a an the not gonna so", "going to", r"welcome(?!\s\w)")),
    HabitRule("grammar", "their for there", _before("their", "is are was were")),
    HabitRule("grammar", "there for their", _before("there", "own")),
    HabitRule("grammar", "then for than", phrase("(?:more|less|better|worse|rather) then")),
    HabitRule("grammar", "{}", phrase(f"(?:we|they|{_NO_OBJECT}you) was|(?:he|she) don'?t|ain't|could care less")),
    HabitRule("spelling", "{}", phrase("alot|aswell|atleast|infact|incase|eachother|noone|everytime|thankyou")),
    HabitRule("abbreviation", "{}", phrase("gonna|wanna|gotta|kinda|sorta|dunno|y'?all")),
    HabitRule("capitals", "small i for I", r"(?<![^\s\"])i(?= [a-z]|'(?:m|d|ll|ve)\b)"),
    greeting(
        "(?:hi|hello|hey|dear)(?: (?:all|there|everyone|guys|folks|team|list|sirs?))?|hiya|howdy|greetings"
        "|good (?:morning|afternoon|evening)|to whom it may concern"
    ),
    sign_off(
        "(?:(?:best|kind|warm|kindest) )?regards|best wishes|all the best|best|cheers|(?:many )?thanks(?: in advance"
        "| again| a lot)?|thank you|thx|(?:yours )?(?:sincerely|faithfully)|yours truly|take care|love|hth|bye"
    ),
    *COMMON_HABITS,
    HabitRule("emoticon", "written laughter", phrase("a?(?:ha){2,}+h?|(?:he){2,}+h?")),
)
