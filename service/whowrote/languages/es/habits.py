"""Habits of writing Spanish. A form that is also a right word is matched only where it cannot be that word."""

from whowrote.languages.habits import (
    COMMON_HABITS,
    MISSING_ACCENT,
    SMALL,
    HabitRule,
    greeting,
    not_after,
    phrase,
    sign_off,
)

# "a dicho acuerdo" and "a pasado mañana" are right.
_PARTICIPLE = r"(?:sido|hecho|dicho(?= (?:que|nada|algo|el|la)\b|[.,!?])|visto|habido|tenido|podido|llegado|pasado)"
_NO_INFINITIVE = not_after("a de al por sin puede podría debe debería suele")
# A title's dot, a number's, an ellipsis and a wrapped line end no sentence.
_END = rf"(?:[?!]|(?<!\b[SD]r)(?<!\b[SD]ra)(?<!\bUd)(?<!\.)\.(?![.\d])|\n(?![{SMALL}]))"


def _unopened(sign: str, opening: str) -> str:
    return rf"(?:\A|(?<={_END}))(?:(?!{_END})[^\0{opening}])*+(?P<at>(?<=[\w ]){sign})"


HABITS = (
    HabitRule(
        "spelling",
        "{}",
        phrase("tambien|despues|ademas|aqui|alli|asi|dias?|habia|quizas|segun|ningun|algun|estan|facil|dificil"),
        MISSING_ACCENT,
    ),
    HabitRule("spelling", "mas for más", phrase("mas") + "(?= (?:de|que|o menos|bien|tarde)\\b|[.!?])", MISSING_ACCENT),
    HabitRule("spelling", "{}", phrase("fué|dió|vió|tí|ésto|éso"), "needless accent"),
    HabitRule("spelling", "{}", phrase("osea|sobretodo|aveces|enserio|porfavor|talvez|apesar|atraves|almenos")),
    HabitRule("spelling", "a for ha", phrase("a") + rf"(?= {_PARTICIPLE}\b(?! mañana))"),
    HabitRule("spelling", "haber for a ver", _NO_INFINITIVE + phrase("haber") + r"(?= (?:si|qu[eé])\b)"),
    HabitRule("grammar", "{}", phrase("haiga|nadien|(?:hubieron|habían) (?:much|vari)[oa]s")),
    HabitRule("grammar", "preterite in -stes", phrase("(?:dij|hic|fu|v|tuv|estuv|pud|vin|pus)istes")),
    HabitRule("grammar", "dequeísmo", phrase("(?:pienso|creo|opino|considero|resulta|dijo) de que")),
    HabitRule("grammar", "queísmo", phrase("a pesar que|(?:di|dio|doy|da|dan) cuenta que")),
    HabitRule("abbreviation", "{}", phrase("pelis?|profes?|protas?|boli|uni|insti")),
    greeting("hola(?: a tod[oa]s)?|buen[oa]s(?: (?:d[ií]as|tardes|noches))?|(?:estimad|querid)[oa]s?|qu[eé] tal"),
    sign_off(
        "un (?:cordial )?saludo|saludos(?: cordiales)?|salu2|un (?:fuerte )?abrazo|abrazos|besos|un beso|atentamente"
        "|(?:much[ií]simas |muchas )?gracias(?: de antemano)?|hasta (?:luego|pronto)|chao|adi[oó]s"
    ),
    *COMMON_HABITS,
    HabitRule("punctuation", "? without ¿", _unopened(r"\?", "¿")),
    HabitRule("punctuation", "! without ¡", _unopened("!", "¡")),
    HabitRule("punctuation", "opening ¿ or ¡", "[¿¡]", is_standard=True),
    HabitRule("emoticon", "written laughter", phrase("a?(?:j[aei]){2,}+j?")),
)
