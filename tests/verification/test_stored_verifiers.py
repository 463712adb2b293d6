import io
import json
from pathlib import Path

import numpy as np
import pytest

from tests.verification.writers import known_of, written
from whowrote.analysis.kinds import check_files
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.comparison import verify
from whowrote.errors import InvalidInputError
from whowrote.storage.model_archive import read_archive, write_archive
from whowrote.storage.model_files import ModelFiles

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
STORED = Registry(FIXTURE / "verifiers", FIXTURE / "none")


def test_a_verifier_of_format_1_gives_its_pinned_answers():
    """Never rebuild this fixture: users have verifiers like it."""
    pinned = json.loads((FIXTURE / "verifications.json").read_bytes())
    verifier = STORED.get_verifier(f"club@{pinned['version']}")
    for answer in pinned["answers"]:
        found = verify(verifier, pinned["known"], answer["questioned"])
        assert [method.value for method in found.methods] == pytest.approx(answer["values"], rel=1e-4)
        assert (found.score, found.verbal) == (pytest.approx(answer["score"], rel=1e-4), answer["verbal"])


def test_storing_changes_no_digit(verifier, registry):
    registry.save("club", verifier)
    exported = read_archive(io.BytesIO(write_archive(registry.files("club"))), "copy", 2**30, check_files)
    registry.store(exported, True)
    case = known_of(20), written(20, "asked")
    before, after = verify(verifier, *case), verify(registry.get_verifier("copy"), *case)
    assert after.model_dump(exclude={"model"}) == before.model_dump(exclude={"model"})


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("cohort", lambda array: array[:, 1:]),
        ("space.mean", lambda array: array + np.inf),
        ("judge.bound", lambda array: array + 3),
        ("judge.fusion.weights", lambda array: array[1:]),
        ("grammar.reference", np.zeros_like),
        ("grammar.tagger", lambda array: array[1:]),
    ],
)
def test_an_import_with_unsound_arrays_is_refused(key, change):
    files = STORED.files("club")
    arrays = files.arrays()
    changed = ModelFiles.pack("a", files.manifest.behaviour, files.manifest.card, arrays | {key: change(arrays[key])})
    with pytest.raises(InvalidInputError):
        read_archive(io.BytesIO(write_archive(changed)), "a", 2**30, check_files)
