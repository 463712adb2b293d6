"""What the detectors of register, genre and machine-written text learn from.

Much of it is short passages, because only those are ever in doubt.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from models import treebanks
from models.corpora import crops
from whowrote.learning.data.corpus import CorpusDocument

_PASSAGE_WORDS = 150
_MODERN_PASSAGES, _LITERARY_PASSAGES, _MODERN_WHOLES = 12_000, 8_000, 2_000
_TREEBANK_PARTS = {"en": ("train", "dev"), "es": ("train", "pud-test")}
_SENTENCES_A_PASSAGE, _PASSAGES_A_GROUP = 6, 10
_EXAMPLE_WEIGHT = 5
# A doubtful text goes to the modern models, as most that users send should.
_LITERARY_ODDS = 1 / 12
_DOCUMENTS_A_GENRE, _PEOPLE_A_GENRE = 900, 1500
# From llm-en's names for the genres of its people's texts. Its news has no text of a useful length.
_LLM_GENRES = {"story": "fiction", "school-essay": "essay", "essay": "essay", "abstract": "academic"}


def register_examples(
    language: str, modern: list[CorpusDocument], literary: list[CorpusDocument]
) -> list[CorpusDocument]:
    stories = [d for d in modern if d.genre == "story"]
    modern = _passages(_spread(modern, _MODERN_PASSAGES) + stories, _MODERN_PASSAGES) + _spread(modern, _MODERN_WHOLES)
    modern += _treebank(language) + [replace(d, weight=_EXAMPLE_WEIGHT) for d in _written_examples(language)]
    literary = _passages(literary, _LITERARY_PASSAGES) + literary
    weight = _LITERARY_ODDS * len(modern) / len(literary)
    return modern + [replace(document, weight=weight) for document in literary]


def genre_examples(language: str, documents: list[CorpusDocument]) -> list[CorpusDocument]:
    """Every other one is cut to a passage, so that length does not pass for genre."""
    people = [d for d in documents if d.keys["corpus"] != "llm-en"] + [
        _with(d, genre=_LLM_GENRES[d.genre])
        for d in documents
        if d.keys.get("writer") == "human" and d.genre in _LLM_GENRES
    ]
    chosen = _by_genre(people + [d for d in _treebank(language) if d.genre], _DOCUMENTS_A_GENRE)
    chosen = [replace(d, text=crops(d.text, _PASSAGE_WORDS, 1)[0]) if n % 2 else d for n, d in enumerate(chosen)]
    return chosen + _written_examples(language)


def machine_examples(documents: list[CorpusDocument]) -> list[CorpusDocument]:
    """People's writing of every other genre joins that of llm-en, so that none of those is flagged."""
    others = _by_genre([d for d in documents if "writer" not in d.keys], _PEOPLE_A_GENRE)
    paired = [d for d in documents if "writer" in d.keys]
    # In each genre people weigh as much as machines, or an abstract would be taken for a machine's for being one.
    sizes = Counter((d.genre, d.keys["writer"]) for d in paired)
    return [replace(d, weight=sizes[d.genre, "machine"] / sizes[d.genre, d.keys["writer"]]) for d in paired] + [
        _with(d, writer="human") for d in others
    ]


def _with(document: CorpusDocument, **keys: str) -> CorpusDocument:
    return replace(document, keys={**document.keys, **keys})


def _spread(documents: list[CorpusDocument], most: int) -> list[CorpusDocument]:
    return documents[:: -(-len(documents) // most)]


def _by_genre(documents: list[CorpusDocument], most: int) -> list[CorpusDocument]:
    genres = defaultdict(list)
    for document in documents:
        genres[document.genre].append(document)
    return [document for own in genres.values() for document in _spread(own, most)]


def _passages(documents: list[CorpusDocument], wanted: int) -> list[CorpusDocument]:
    most = max(1, round(wanted / len(documents)))
    return [replace(d, text=crop) for d in documents for crop in crops(d.text, _PASSAGE_WORDS, most)]


def _written_examples(language: str) -> list[CorpusDocument]:
    """Model-written passages, a line each, of genres that no corpus has."""
    documents = []
    for path in sorted((Path(__file__).parent / "examples").glob(f"{language}-*.txt")):
        keys = {"corpus": "examples", "register": "modern", "genre": path.stem.partition("-")[2]}
        for number, line in enumerate(path.read_text("utf-8").splitlines()):
            documents.append(CorpusDocument(name := f"{path.stem}-{number}", line, keys | {"author": name}))
    return documents


def _treebank(language: str) -> list[CorpusDocument]:
    """News, mail and encyclopedia articles. Only the ids of the parallel treebank tell which."""
    sentences = [pair for part in _TREEBANK_PARTS[language] for pair in treebanks.raw(language, part)]
    documents = []
    for number, first in enumerate(range(0, len(sentences), _SENTENCES_A_PASSAGE)):
        ids, texts = zip(*sentences[first : first + _SENTENCES_A_PASSAGE], strict=True)
        # The writers are not named, so neighbours stay in one fold.
        keys = {"author": f"treebank-{number // _PASSAGES_A_GROUP}", "corpus": f"treebank-{language}"}
        keys |= {"register": "modern", "genre": {"w0": "encyclopedia", "n0": "news"}.get(ids[0][:2], "")}
        documents.append(CorpusDocument(f"treebank-{number}", " ".join(texts), keys))
    return documents
