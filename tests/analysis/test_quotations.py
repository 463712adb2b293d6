from whowrote.analysis.attribution.known import Indexed, Known, ShingleIndex
from whowrote.analysis.verification.comparison import separate
from whowrote.features.extractor import FeatureSpec
from whowrote.text.text import Text

NINE = "one two three four five six seven eight nine"
TEN = "red orange yellow green blue indigo violet black white grey"
OWN = " ".join(f"own{n}" for n in range(80))


def test_ten_words_are_a_quotation_and_nine_are_not():
    quoted = TEN.upper().replace(" ", ", ")
    known, questioned = f"{NINE} and {TEN}", f"{NINE}; {OWN} ({quoted}!) so there"
    ((start, end),) = ShingleIndex({"Ash": [Indexed.of(Known(known))]}).overlap(Text(questioned)).copied
    assert questioned[start:end] == quoted
    ((start, end),) = separate(FeatureSpec(), Text(known), Text(questioned)).copied
    assert questioned[start:end] == f"{quoted}!)"
