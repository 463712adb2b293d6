"""The feature families, by the name that recipes use."""

from whowrote.features.char_ngrams import CharNgrams
from whowrote.features.chosen_words import ContentWords, FrequentWords, FunctionWords
from whowrote.features.distorted_ngrams import DistortedNgrams
from whowrote.features.family import Family
from whowrote.features.idiosyncrasies import Idiosyncrasies
from whowrote.features.stems import Stems
from whowrote.features.stylometry import StylometricCounts, StylometricRates
from whowrote.features.tag_ngrams import TagNgrams
from whowrote.features.variety import Variety
from whowrote.features.word_ngrams import WordNgrams

FAMILIES: dict[str, type[Family]] = {
    "word": WordNgrams,
    "char": CharNgrams,
    "frequent": FrequentWords,
    "function": FunctionWords,
    "content": ContentWords,
    "pos": TagNgrams,
    "distorted": DistortedNgrams,
    "errors": Idiosyncrasies,
    "stylometric": StylometricRates,
    "stylometric_raw": StylometricCounts,
    "stems": Stems,
    "variety": Variety,
}
