"""Contractions, which are one token to us and several words to a treebank."""

import re

_ENGLISH = re.compile(r"(.+?)(n't|'s|'m|'d|'re|'ve|'ll)('ve)?", re.IGNORECASE)
_UNMARKED_ENGLISH = (
    "can+not gon+na wan+na got+ta out+ta do+nt does+nt did+nt is+nt are+nt was+nt were+nt ai+nt ca+nt wo+nt "
    "could+nt should+nt would+nt has+nt have+nt had+nt i+m i+ve you+re you+ve they+re that+s there+s what+s"
)
_CUTS = {word.replace("+", ""): word.index("+") for word in _UNMARKED_ENGLISH.split()}
_SPANISH = {"del": ("de", "el"), "al": ("a", "el")}


def split_clitics(token: str, language: str) -> tuple[str, ...]:
    """The treebank's words for a token. Only context tells `verse` from `ver se`, so the tagger decides those."""
    if language == "es":
        return _SPANISH.get(token.lower(), (token,))
    if cut := _CUTS.get(token.lower()):
        return token[:cut], token[cut:]
    if "'" in token and (match := _ENGLISH.fullmatch(token)):
        return tuple(part for part in match.groups() if part)
    return (token,)
