import io
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

from tests.samples import synthetic_documents, synthetic_rows
from whowrote.analysis.catalogue import import_model
from whowrote.analysis.kinds import check_files
from whowrote.analysis.profile.model import files_of
from whowrote.analysis.registry import Registry
from whowrote.errors import InvalidInputError, LimitError
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train
from whowrote.storage.model_archive import read_archive, write_archive
from whowrote.storage.model_files import ModelFiles

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
FILES = Registry(FIXTURE / "models", FIXTURE / "none").files("habits")
PARTS = {"manifest.json": FILES.manifest_bytes, "arrays.safetensors": FILES.array_bytes}


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def forged(files, arrays, card=None):
    """With checksums that hold."""
    return write_archive(ModelFiles.pack("a", files.manifest.behaviour, card or files.manifest.card, arrays))


def read(content, name="a"):
    return read_archive(io.BytesIO(content), name, 2**30, check_files)


def test_an_export_is_imported_as_it_was_even_if_zipped_again():
    assert read(write_archive(FILES), None) == FILES
    again = {f"x/{name}": content for name, content in PARTS.items()} | {"__MACOSX/x/._manifest.json": b""}
    assert read(zipped(again), "habits") == FILES
    with pytest.raises(InvalidInputError, match="Give it a name"):
        read(zipped(again), None)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "no zip file"),
        (lambda: write_archive(FILES)[:-30], "cut short"),
        (lambda: zipped({"manifest.json": FILES.manifest_bytes}), "one arrays.safetensors"),
        (lambda: zipped({f"../{name}": content for name, content in PARTS.items()}), "leads out"),
        (lambda: zipped(PARTS | {"arrays.safetensors": FILES.array_bytes[:-1]}), "checksum"),
        (lambda: zipped(PARTS | {"manifest.json": b"[" * 50_000}), "unreadable"),
        (lambda: zipped(PARTS | {"arrays.safetensors": bytes(2**24)}), "times its size"),
        (lambda: zipped(PARTS, zipfile.ZIP_BZIP2), "another method"),
        (lambda: zipped(PARTS | {str(n): b"" for n in range(2000)}), "too many files"),
        (
            lambda: forged(FILES, FILES.arrays() | {"names.0": np.frombuffer(zlib.compress(bytes(2**24)), np.uint8)}),
            "vocabulary unpacks",
        ),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_stored(registry, tmp_path, make, cause):
    with pytest.raises((InvalidInputError, LimitError), match=cause):
        import_model(registry, io.BytesIO(make()), "a", False, 2**30)
    assert not list(tmp_path.iterdir())


def test_a_changed_byte_is_refused_or_changes_nothing():
    whole = zipped(PARTS)
    for place in [*range(60), *range(60, len(whole), 97), *range(len(whole) - 160, len(whole))]:
        try:
            files = read(whole[:place] + bytes([whole[place] ^ 0x81]) + whole[place + 1 :], "habits")
        except (InvalidInputError, LimitError):
            continue
        assert files == FILES


@pytest.mark.parametrize(
    ("learner", "family"),
    [("svm", "word"), ("svm", "stylometric"), ("c45", "word"), ("ladtree", "word"), ("delta", "word")],
)
def test_every_array_must_have_its_shape(learner, family):
    features = {"families": [{"family": "word"}, {"family": family, "language": "en"}]}
    recipe = Recipe(target="author", folds=2, learner={"kind": learner}, features=features)
    files = files_of("a", train(recipe, synthetic_documents(synthetic_rows(6))))
    arrays = files.arrays()
    assert read(forged(files, arrays)).version == files.version
    for key, array in arrays.items():
        # Older models have no hashes.
        wrong = [] if key == "text_hashes" else [{k: a for k, a in arrays.items() if k != key}]
        if array.size and not key.startswith("names"):
            wrong += [arrays | {key: np.concatenate([array, array])}, arrays | {key: array[..., None]}]
            wrong += [arrays | {key: np.full(array.shape, np.inf)}]
        if key.endswith("split_bits"):
            wrong += [arrays | {key: np.packbits(np.sort(np.unpackbits(array)))}]
        for each in wrong:
            with pytest.raises(InvalidInputError, match="Nothing was imported"):
                read(forged(files, each))


def test_a_model_no_better_than_its_baseline_is_not_the_default_unasked(registry):
    card = FILES.manifest.card.model_copy(deep=True)
    card.validation.scores[0].accuracy = card.validation.scores[0].majority_baseline
    content = forged(FILES, FILES.arrays(), card)
    outcomes = [import_model(registry, io.BytesIO(content), "a", asked, 2**30).is_default for asked in (False, True)]
    assert outcomes == [False, True]
