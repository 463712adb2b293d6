"""Every rule and resource that depends on the language. The code that applies them is in `text` and `features`."""

from whowrote.languages.base import Language
from whowrote.languages.en import ENGLISH
from whowrote.languages.es import SPANISH
from whowrote.languages.others import OTHERS

LANGUAGES: dict[str, Language] = {
    "en": ENGLISH,
    "es": SPANISH,
    **{language.code: language for language in OTHERS},
}
COUNTRIES = {code: name for language in LANGUAGES.values() for code, name in language.countries.items()}


def get_language(code: str) -> Language:
    """Any code has a language, though one that is not in the table has no rules or resources."""
    return LANGUAGES.get(code) or Language(code, code)
