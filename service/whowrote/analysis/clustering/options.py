"""The options of a cluster study, and the texts that it takes."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from whowrote.analysis.clustering.distances import Distance
from whowrote.analysis.clustering.hierarchy import MOST_FREQUENT, Linkage
from whowrote.analysis.question import LanguageTag, Options
from whowrote.formats.corpora import Reading, ReadOptions, read_texts
from whowrote.formats.corpora.file_names import name_labels
from whowrote.formats.corpora.mailboxes import MESSAGES

Unit = Literal["words", "characters"]
_Count = Annotated[int, Field(ge=1, le=10**9)]
_Percentage = Annotated[float, Field(ge=0, le=100)]
_MOST_TREES = 100


class ClusterDocument(Options):
    text: str
    id: Annotated[str, Field(max_length=1000)] | int | None = Field(None, description="By default its place, from 1.")
    author: str | None = Field(None, max_length=1000, description="Colours the plots, and says what `pool` joins.")


def read_documents(
    paths: Iterable[Path], text_column: str | None, author_column: str | None
) -> tuple[list[ClusterDocument], Reading]:
    reading = Reading()
    found = read_texts(paths, ReadOptions(text_column=text_column, author_column=author_column), reading)
    # A file's name need not be valid Unicode, and an answer must be.
    return [
        ClusterDocument.model_construct(
            text=each.text,
            id=each.id.encode(errors="replace").decode(),
            author=each.keys.get("author", "").encode(errors="replace").decode() or None,
        )
        for each in found
    ], reading


def authors_by_path(names: Sequence[str]) -> list[str | None]:
    """As in a corpus: each file's subfolder or, if there are none and most are named Author_Title, that author."""
    paths = [*map(PurePosixPath, names)]
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    depth = len([*takewhile(lambda level: len(set(level)) == 1, levels)])
    folders = [next(iter(path.parent.parts[depth:]), None) for path in paths]
    if any(folders):
        return folders
    labels = name_labels(["" if path.suffix.lower() in MESSAGES else path.stem for path in paths])
    return [each.get("author") for each in labels] if 2 * sum(map(bool, labels)) > len(paths) else folders


class ClusterOptions(Options):
    distance: Distance = Field("manhattan", description="`delta` is Burrows', and `eder` and `cosine` are Deltas too.")
    linkage: Linkage = "complete"
    most_frequent: _Count | Annotated[list[_Count], Field(min_length=1, max_length=50)] | None = Field(
        None, description=f"How many features to compare, by default {MOST_FREQUENT}. A list asks for a consensus."
    )
    consensus_strength: float = Field(0.5, ge=0.5, le=1, description="The least support of a consensus's branch.")
    words: list[str] | None = Field(None, description="Compare these features instead of the most frequent.")
    unit: Unit = "words"
    ngram: int = Field(1, ge=1, le=5, description="How many units in a row make a feature.")
    culling: _Percentage | Annotated[list[_Percentage], Field(min_length=1, max_length=50)] = Field(
        0, description="Keep the features that this percentage of the rows hold. A list asks for a consensus."
    )
    remove_pronouns: bool = Field(False, description="Leave out personal pronouns, and word n-grams that hold one.")
    language: LanguageTag | None = Field(None, description="Whose pronouns to remove. By default it is detected.")
    mask_names: bool = Field(False, description="Leave out words that are capitalised inside a sentence.")
    sample_words: _Count | None = Field(None, description="Cut each text into samples of exactly this many words.")
    random_samples: _Count | None = Field(None, description="Draw this many samples a text at random instead.")
    pool: bool = Field(False, description="Join each author's texts into one, before any sampling.")
    files: bool = Field(False, description="Also return the plots, and the tree and the tables as files.")

    @property
    def cullings(self) -> list[float]:
        return sorted(set(self.culling)) if isinstance(self.culling, list) else [self.culling]

    @model_validator(mode="after")
    def _go_together(self) -> Self:
        if isinstance(self.most_frequent, list) and len(self.most_frequent) * len(self.cullings) > _MOST_TREES:
            raise ValueError(f"A consensus may have {_MOST_TREES} trees, one for each size at each culling")
        if self.words is not None and self.most_frequent:
            raise ValueError("Give a number of most frequent words or a list of words, not both")
        if self.remove_pronouns and self.unit != "words":
            raise ValueError("Pronouns can be removed from words, not from characters")
        if self.random_samples and not self.sample_words:
            raise ValueError("Random samples need a sample size in words")
        if self.random_samples and (self.unit, self.ngram) != ("words", 1):
            raise ValueError("A random sample has no word order, so it can only be compared on single words")
        return self
