"""A small case, and ways to ask about it."""

import io
import json

from click.testing import CliRunner

from tests.samples import HABITS, LETTER, synthetic_text
from whowrote.api.schemas.casework import VerifyRequest
from whowrote.cli import main


def written(author, seed, words=250):
    return synthetic_text(HABITS[author], f"{author}{seed}", words, strength=0.12)


CANDIDATES = {author: [written(author, n) for n in range(6)] for author in HABITS}
QUESTIONED = written("Ash", "new")
STRANGER = synthetic_text(["nevertheless", "cheers", "mate"], 0, 300, strength=0.12)
ATTRIBUTION = {"candidates": CANDIDATES, "documents": [{"id": "note", "text": QUESTIONED}]}
VERIFICATION = VerifyRequest.model_json_schema()["examples"][0] | {"questioned": LETTER}


def upload(text, name):
    return io.BytesIO(text.encode() if isinstance(text, str) else text), name


def whowrote(*arguments, **settings):
    environment = {f"WHOWROTE_{name.upper()}": str(value) for name, value in settings.items()}
    return CliRunner().invoke(main, [*map(str, arguments)], env=environment, catch_exceptions=False)


def replayed(*arguments, **settings):
    """The kinds of difference, which are none if it was confirmed."""
    run = whowrote("replay", *arguments, "--json", **settings)
    verdict = json.loads(run.stdout)
    assert (verdict["outcome"], run.exit_code) == (("confirmed", 0) if verdict["confirmed"] else ("refuted", 1))
    return {difference["kind"] for difference in verdict["differences"]}
