"""Texts written for these tests."""

import random

from whowrote.learning.data.corpus import CorpusDocument

LETTER = (
    "I've finally finished painting the kitchen, and honestly it's a relief. My sister said, \"You'll never "
    "get that colour to look right,\" but it's lovely in the morning. We went to the café on the corner "
    "afterwards -- the well-known one by the station -- and I had a proper cup of tea whilst she moaned about "
    "her commute. It cost £3, which is daft. On Sunday we're driving up to see Mum, so I'll have to find my "
    "wellies and remember to put the bins out before we leave. Let me know if you fancy coming along!"
)
SPANISH = (
    "Ayer fuimos con mis hermanas al mercado del barrio y compramos de todo, aunque al final se me olvidó el "
    "pan. Estoy cansada, pero muy contenta, porque mañana empiezan las vacaciones y por fin voy a poder "
    "dormir hasta tarde. Si tienes tiempo el sábado, pásate por casa y te enseño las fotos del viaje."
)
NOVEL = (
    "It was with no small degree of reluctance that the old gentleman, having laid aside his spectacles, "
    'consented to receive the stranger. "You will pardon me, sir," said he, with a gravity which became him, '
    '"if I observe that the hour is somewhat advanced, and that my household is not accustomed to be '
    'disturbed." The young man bowed, but made no reply; and the lady, whose countenance had betrayed the '
    "liveliest agitation from the moment of his entrance, withdrew to the window, where she remained for some "
    "minutes gazing upon the darkening moor. At length, perceiving that neither of her companions was disposed "
    'to break the silence, she turned towards them. "I entreat you, father," cried she, "to hear him!"'
)
FOREIGN = {
    "de": "Gestern sind wir mit dem Zug nach Hamburg gefahren, weil meine Schwester dort eine neue Wohnung "
    "gefunden hat und wir ihr beim Umzug helfen wollten, was den ganzen Tag gedauert hat.",
    "pt": "Ontem fomos ao mercado com as minhas irmãs e compramos de tudo, mas no fim esqueci-me do pão. Estou "
    "cansada, mas muito contente, porque amanhã começam as férias e vou poder dormir até tarde.",
    "ca": "Ahir vam anar al mercat amb les meves germanes i vam comprar de tot, però al final em vaig oblidar "
    "del pa. Estic cansada però molt contenta, perquè demà comencen les vacances.",
    "el": "Χθες πήγαμε στην αγορά με τις αδελφές μου.",
    "zh": "昨天我和姐姐去了市场，买了很多东西。",
}
SOURCE_CODE = """
def load_orders(path, limit=None):
    # Read the orders that are not yet shipped and sort them by date.
    with open(path) as handle:
        rows = [json.loads(line) for line in handle if line.strip()]
    pending = [row for row in rows if row["status"] != "shipped"]
    pending.sort(key=lambda row: row["created_at"])
    if limit is not None and len(pending) > limit:
        return pending[:limit]
    return pending
"""
LOG = "\n".join(
    f"2024-03-{10 + n} 12:{17 + n}:{59 - 2 * n} INFO worker-{n % 3} {event} in {37 * n + 5} ms"
    for n, event in enumerate(["the request was completed", "connection closed by the server"] * 8)
)

_COMMON = "the of and to a in that it was for with as on but they we you this have not are from what".split()  # noqa: SIM905
HABITS = {
    "Ash": ["whilst", "rather", "indeed", "perhaps"],
    "Birch": ["gonna", "totally", "awesome", "stuff"],
    "Cedar": ["hence", "therefore", "moreover", "thus"],
}


def synthetic_text(habits, seed, words=120, strength=0.08):
    """Common words and a long tail of made-up ones, with a writer's habits mixed in."""
    rng = random.Random(seed)
    tail = [f"{a}{b}{c}" for a in "bdfgklmp" for b in ("ar", "en", "il", "ow") for c in ("ing", "ed", "ly")]
    pools = rng.choices([habits, _COMMON, tail], [strength, 0.6, 0.4 - strength], k=words)
    return " ".join(rng.choice(pool) for pool in pools) + "."


def synthetic_rows(documents_each=12, seed=0, **options):
    return [
        {"id": f"{author}-{n}", "author": author, "text": synthetic_text(habits, f"{seed}{author}{n}", **options)}
        for author, habits in HABITS.items()
        for n in range(documents_each)
    ]


def synthetic_documents(rows):
    return [CorpusDocument(r["id"], r["text"], {k: v for k, v in r.items() if k not in ("id", "text")}) for r in rows]
