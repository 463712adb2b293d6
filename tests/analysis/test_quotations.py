from whowrote.analysis.attribution.known_passages import KnownPassages
from whowrote.analysis.attribution.pieces import Known
from whowrote.analysis.verification.texts import Pile, separate
from whowrote.features.extractor import FeatureSpec

NINE = "one two three four five six seven eight nine"
TEN = "red orange yellow green blue indigo violet black white grey"
OWN = " ".join(f"own{n}" for n in range(80))


def test_ten_words_are_a_quotation_and_nine_are_not():
    quoted = TEN.upper().replace(" ", ", ")
    known, questioned = f"{NINE} and {TEN}", f"{NINE}; {OWN} ({quoted}!) so there"
    ((start, end),) = KnownPassages({"Ash": [Known(text=known)]}).overlap(questioned).copied
    assert questioned[start:end] == quoted
    ((start, end),) = separate(FeatureSpec(), Pile(known), Pile(questioned)).copied
    assert questioned[start:end] == f"{quoted}!)"
