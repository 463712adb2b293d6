"""Spanish, with Universal Dependencies tags and the spelling of Spain."""

import re
from collections.abc import Iterator
from pathlib import Path

from whowrote.languages.base import Language, Spelling, Stemmer, Tagging, expansions
from whowrote.languages.es.grammar import GRAMMAR
from whowrote.languages.es.habits import HABITS

_FOLDER = Path(__file__).parent
_CONTRACTIONS = {"del": ("de", "el"), "al": ("a", "el")}
_ACCENTED = dict(zip("aeioun", "áéíóúñ", strict=True))
_ABBREVIATIONS = expansions(
    "q k ke=que, xq pq xk porq=porque, tb tmb tbn=también, x=por, xa=para, xo=pero, d=de, dnd=donde, "
    "bn=bien, msj=mensaje, tq=te quiero, tqm tkm=te quiero mucho, xfa porfa=por favor, bss=besos, "
    "finde=fin de semana, grax=gracias, salu2=saludos, aprox=aproximadamente, info=información, "
    "cdo=cuando, tmp=tampoco, ntp=no te preocupes, hs=horas"
)


def _split_clitics(token: str) -> tuple[str, ...]:
    """Only context tells `verse` from `ver se`, so the tagger decides those."""
    return _CONTRACTIONS.get(token.lower(), (token,))


def _with_accent(word: str) -> Iterator[str]:
    return (word[:at] + _ACCENTED[letter] + word[at + 1 :] for at, letter in enumerate(word) if letter in _ACCENTED)


SPANISH = Language(
    code="es",
    name="Spanish",
    markers="y los las muy hay yo sus cuando ya también hoy ahora eso esto ella ellos usted había después "
    "siempre hasta sin bien puede tiene tengo hace hacer mucho fue qué cómo",
    marker_share=0.045,
    mistaken_for=("ext", "an"),
    countries={
        "AR": "Argentina",
        "CL": "Chile",
        "CO": "Colombia",
        "CU": "Cuba",
        "ES": "Spain",
        "MX": "Mexico",
        "PE": "Peru",
        "VE": "Venezuela",
    },
    function_words=_FOLDER / "function-words.txt",
    # "la", "las", "lo" and "los" stay, because they are articles too.
    pronouns="yo me mí conmigo tú te ti contigo vos usted ustedes él ella ello ellos ellas le les se consigo nosotros "
    "nosotras nos vosotros vosotras os mi mis tu tus su sus mío mía míos mías tuyo tuya tuyos tuyas suyo suya suyos "
    "suyas nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras",
    stemmer=Stemmer(
        "spanish",
        "rápidamente naciones hablaríamos diciéndoselo felicidades organización bonitas comieron construyendo",
    ),
    tagging=Tagging(
        weights=_FOLDER / "tagger.crfsuite.xz",
        split_clitics=_split_clitics,
        interrogative_words=re.compile(r"\b(?:qué|quién(?:es)?|cuál(?:es)?|cómo|a?dónde|cuándo|cuánt[oa]s?)\b"),
    ),
    spelling=Spelling(
        folder=_FOLDER / "spelling",
        alphabet="abcdefghijklmnopqrstuvwxyzáéíóúüñ",
        restore_marks=_with_accent,
        abbreviations=_ABBREVIATIONS,
        rightly_doubled=frozenset({"muy", "no", "sí", "ja", "je", "bla", "casi", "ya", "para", "como"}),
        derived=re.compile(r".+(?:(?:[aeiáéí]r|[aeáé]ndo)(?:me|te|se|n?os|l[aeo]s?){1,2}|(?:it|ill|ísim)[oa]s?)"),
    ),
    grammar=GRAMMAR,
    habits=HABITS,
)
