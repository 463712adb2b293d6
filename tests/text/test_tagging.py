import lzma
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise

import pycrfsuite
import pytest

from models.taggers import labelled_words
from models.treebanks import accuracy, parse_sentence, read_treebank
from tests.samples import LETTER, NOVEL
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts
from whowrote.text.tagging import sentence_attributes, tagging_rules, tags, token_strings, universal
from whowrote.text.text import Text

CONLLU = "\n".join(
    "\t".join([number, word, "_", "_", tag, "_", "_", "_", "_", note])
    for number, word, tag, note in [
        ("1", "U.S.", "NNP", "_"),
        ("2", "cats", "NNS", "_"),
        ("3-4", "don't", "_", "_"),
        ("3", "do", "VBP", "_"),
        ("4", "n't", "RB", "_"),
        ("4.1", "elided", "VB", "_"),
        ("5", "swim", "VB", "SpaceAfter=No"),
        ("6", ".", ".", "_"),
    ]
)


@pytest.mark.parametrize(
    ("language", "string", "expected"),
    [
        ("en", "", ""),
        ("en", "I don’t know Ⓝ. She's reading my sister's book!", "PRP VBP+RB VB NNP . PRP+VBZ VBG PRP$ NN+POS NN ."),
        ("en", "They will book a room.", "PRP MD VB DT NN ."),
        ("es", "Ⓝ salió del pueblo para buscarlo.", "PROPN VERB ADP+DET NOUN ADP VERB+PRON PUNCT"),
        ("es", "La cancion llego al pais.", "DET NOUN VERB ADP+DET NOUN PUNCT"),
    ],
)
def test_tags(language, string, expected):
    assert tags(Text(string).normal, language) == expected.split()


@pytest.mark.parametrize(
    ("language", "token", "expected"),
    [
        ("en", "Can't", "Ca n't"),
        ("en", "wouldn't've", "would n't 've"),
        ("en", "Dont", "Do nt"),
        ("en", "o'clock", "o'clock"),
        ("en", "del", "del"),
        ("es", "Del", "de el"),
    ],
)
def test_clitics(language, token, expected):
    assert tagging_rules(language).split_clitics(token) == tuple(expected.split())


def test_universal_classes():
    penn = ["VBP+RB", "MD", "NNPS", "PRP$", "-LRB-", "FW"]
    assert [universal(tag, "en") for tag in penn] == ["VERB", "AUX", "PROPN", "PRON", "PUNCT", "X"]
    assert [universal(tag, "es") for tag in ["ADP+DET", "NOUN"]] == ["ADP", "NOUN"]


def test_a_text_with_no_sentence_end_is_tagged_to_its_last_word():
    assert tags(Passage.of("the big dog and " * 200), "en") == ["DT", "JJ", "NN", "CC"] * 200


@pytest.mark.parametrize("language", ["en", "es"])
def test_tags_are_those_of_crfsuite(language):
    rules, reference = tagging_rules(language), pycrfsuite.Tagger()
    reference.open_inmemory(weights := lzma.decompress(rules.weights.read_bytes()))  # noqa: F841
    odd = f"Del río salió a buscárselo. Wouldn't've 中文 İstanbul McCoy2 😀 {'ab' * 30}! "
    passage, expected = Passage.of(f"{LETTER} {odd} {NOVEL} " * 20), []
    tokens = token_strings(passage)
    for start, end in pairwise([*sentence_starts(passage, language), len(tokens)]):
        split = [*map(rules.split_clitics, tokens[start:end])]
        labels = iter(reference.tag(sentence_attributes([word for parts in split for word in parts])))
        expected += ["+".join(islice(labels, len(parts))) for parts in split]
    assert tags(passage, language) == expected


def test_threads_get_their_own_tags():
    def tag(string):
        return tags(Text(string).normal, "en")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tag, [LETTER, NOVEL] * 8)) == [tag(LETTER), tag(NOVEL)] * 8


def test_treebank_tags_move_onto_our_tokens():
    labelled = " ".join(map("/".join, labelled_words(parse_sentence(CONLLU, "en"), "en")))
    assert labelled == "U/NNP ./NFP S/NNP ./NFP cats/NNS do/VBP n't/RB swim/VB ./."


def test_accuracy_counts_treebank_words_and_a_missed_split_as_wrong():
    found = ["NNP", "X", "X", "X", "NN", "VBP", "VB", "."]
    assert accuracy(lambda _: found, [parse_sentence(CONLLU, "en")]) == 4 / 6


@pytest.mark.skipif("WHOWROTE_CORPORA" not in os.environ, reason="WHOWROTE_CORPORA is not set")
@pytest.mark.parametrize(("language", "least"), [("en", 0.93), ("es", 0.92)])
def test_accuracy_on_the_treebanks(language, least):
    assert accuracy(lambda passage: tags(passage, language), read_treebank(language, "test")) >= least
