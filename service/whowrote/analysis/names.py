"""What people call the languages, countries and genres that the fields of an answer give as codes."""

import re
from collections.abc import Iterable
from functools import cache

from whowrote.languages import COUNTRIES, LANGUAGES
from whowrote.learning.genres import UNSEEN
from whowrote.text.detection import NOT_LANGUAGE

GENRES = {
    "academic": "academic writing",
    "blog": "blog posts",
    "chat": "chat messages",
    "company-review": "reviews of companies",
    "encyclopedia": "encyclopedia articles",
    "essay": "essays",
    "essay-or-story": "essays or stories",
    "fiction": "present-day fiction",
    "film-review": "reviews of films",
    "group-chat": "group chats",
    "hotel-review": "reviews of hotels",
    "legal": "legal writing",
    "letter": "letters",
    "mailing-list": "posts to mailing lists",
    "negotiation-chat": "chats that negotiate",
    "news": "news reports",
    "novel": "old novels",
    "old-essay": "old essays",
    "persuasion-chat": "chats that persuade",
    "product-review": "reviews of products",
    "q-and-a": "posts on question-and-answer sites",
    "speech": "speeches",
    "statement": "witness statements",
    "student-essay": "students' essays",
    "travel-review": "travel reviews",
    "tweets": "tweets",
    "work-email": "work emails",
    UNSEEN: "kinds of writing that were left out of training",
}


def genre_name(genre: str) -> str:
    return GENRES.get(genre, genre)


def language_name(code: str) -> str:
    if code == NOT_LANGUAGE:
        return "no human language"
    # Most profiles name their language, and need not wait for Babel to load.
    if code in LANGUAGES:
        return LANGUAGES[code].name
    from babel import Locale

    return str(Locale("en").languages.get(code, code))


def language_names(codes: Iterable[str]) -> str:
    return ", ".join(sorted(map(language_name, codes)))


def label_name(label: str, target: str | None) -> str:
    return _country_name(label) if target == "nationality" and re.fullmatch("[A-Z]{2}", label) else label


@cache
def _country_name(code: str) -> str:
    if code in COUNTRIES:
        return COUNTRIES[code]
    from babel import Locale

    return str(Locale("en").territories.get(code, code))
