"""Train the bundled part-of-speech taggers: `python -m models.taggers [en] [es]`."""

import lzma
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pycrfsuite

from models.treebanks import Sentence, accuracy, read_treebank
from whowrote.text.characters import NAME_MASK, without_accents
from whowrote.text.tagging import Tagger, sentence_attributes, tagging_rules, token_strings

TRAINING_PARTS = {"en": ["train"], "es": ["train", "pud-test"]}
# On held-out sentences, this much L1 scored as well as mostly L2 did, with weights under half the size.
SETTINGS = {"c1": 0.1, "c2": 0.01, "max_iterations": 70}

_INNER_SIGN = {"en": "NFP", "es": "PUNCT"}
_SIGN_TAGS = {".", ",", ":", "``", "''", "HYPH", "SYM"}
_NAME_TAGS = {"NNP", "PROPN"}
_VERBS_WITH_PRONOUNS = {"VERB+PRON", "VERB+PRON+PRON", "AUX+PRON"}
# So many sentences are seen as literary models see them: without accents, and with names masked.
_LITERARY_ONE_IN = 8


def fit(sentences: list[Sentence], language: str) -> bytes:
    trainer = pycrfsuite.Trainer("lbfgs", SETTINGS, verbose=False)
    for number, sentence in enumerate(sentences):
        words, labels = zip(*labelled_words(sentence, language), strict=True)
        trainer.append(sentence_attributes(words), labels)
        if number % _LITERARY_ONE_IN == 0:
            literary = tuple(map(_as_literary, words, labels))
            if literary != words:
                trainer.append(sentence_attributes(literary), labels)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "weights"
        trainer.train(str(path))
        return path.read_bytes()


def labelled_words(sentence: Sentence, language: str) -> Iterator[tuple[str, str]]:
    """The words that the tagger will be asked about, each with the label that it should give."""
    last = _INNER_SIGN[language]
    for token, gold in zip(token_strings(sentence.passage), sentence.gold, strict=True):
        words = tagging_rules(language).split_clitics(token)
        if not gold:
            # The rest of a word keeps its tag, but the dots of `U.S.` must not count as nouns.
            labels = [last if token[0].isalnum() or last in _SIGN_TAGS else _INNER_SIGN[language]] * len(words)
        elif "+".join(gold) in _VERBS_WITH_PRONOUNS:
            labels = ["+".join(gold)]
        else:
            labels = gold + gold[-1:] * (len(words) - len(gold))
        last = gold[-1] if gold else last
        yield from zip(words, labels, strict=False)


def _as_literary(word: str, label: str) -> str:
    return NAME_MASK if label in _NAME_TAGS and word[0].isupper() else without_accents(word)


def main(languages: list[str]) -> None:
    for language in languages:
        sentences = [sentence for part in TRAINING_PARTS[language] for sentence in read_treebank(language, part)]
        weights = fit(sentences, language)
        size = tagging_rules(language).weights.write_bytes(lzma.compress(weights))
        score = accuracy(Tagger(weights, language).tag, read_treebank(language, "test"))
        print(f"{language}: {score:.4f} on the test file, {size:,} bytes ({len(weights):,} unpacked)")


if __name__ == "__main__":
    main(sys.argv[1:] or list(TRAINING_PARTS))
