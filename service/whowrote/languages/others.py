"""Languages that have too little for a package: a stemmer, or a correction to the identifier."""

from whowrote.languages.base import Language, Stemmer

_NORWEGIAN = Stemmer("norwegian", "husene bilenes kjærligheten mulighetene vennligst løpende raskere opererte barnets")


def _stemmed(code: str, name: str, sample: str) -> Language:
    return Language(code, name, stemmer=Stemmer(name.lower(), sample))


OTHERS = (
    _stemmed("ar", "Arabic", "الكتاب والمعلمون بالمدرسة يكتبون كتبناها سيذهبان الطالبات مكتبتهم استخدام للأطفال"),
    _stemmed(
        "da",
        "Danish",
        "husene bilernes kærligheden undersøgelse venligst løbende hurtigere bestemmelser elskede barnets",
    ),
    _stemmed(
        "de",
        "German",
        "häusern freundlichkeit bedeutungen schönsten größeres kindes ergebnisse laufend verständlich arbeitest",
    ),
    _stemmed(
        "fi",
        "Finnish",
        "taloissamme kirjoittaisivat ystävällisesti kaupungeista suurempi lapsillekin koiransa tyttöjen kotiin",
    ),
    _stemmed(
        "fr",
        "French",
        "continuellement chevaux finissaient nationalités heureuses parlerions créatrice données établissements",
    ),
    _stemmed(
        "hu",
        "Hungarian",
        "házainkban könyvekkel barátságért városokból gyermekeim asztalhoz emberré legnagyobbat kutyájuk",
    ),
    _stemmed(
        "it",
        "Italian",
        "abbandonarlo velocemente nazionalità parlerebbero bellissime organizzazioni credevano amichevole finiscono",
    ),
    Language("nb", "Norwegian Bokmål", stemmer=_NORWEGIAN),
    _stemmed(
        "nl",
        "Dutch",
        "mogelijkheden lichamelijk opheffende kinderen maanden verwachtingen eetbaar grootste gelukkige huisjes",
    ),
    Language("nn", "Norwegian Nynorsk", stemmer=_NORWEGIAN),
    Language("no", "Norwegian", stemmer=_NORWEGIAN),
    _stemmed(
        "pt",
        "Portuguese",
        "rapidamente nações falaríamos felicidades organização bonitas comeram conhecimentos partisse importância",
    ),
    _stemmed(
        "ro",
        "Romanian",
        "copiilor frumoasele abilitate lucrează cântaseră naţionalism importanţă oraşului vorbind organizatori",
    ),
    _stemmed(
        "ru",
        "Russian",
        "книгами красивейшая прочитавши говорившего возможность улыбнулись городов делаешь длинный важными",
    ),
    _stemmed(
        "sv",
        "Swedish",
        "flickornas kärleken möjligheterna vänligast springande husets arbetade undersökningar kraftfullt klokare",
    ),
    Language("zh", "Chinese", mistaken_for=("wuu", "yue")),
)
