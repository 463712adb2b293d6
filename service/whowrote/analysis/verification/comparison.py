"""Whether the writer of some known texts also wrote a questioned one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from whowrote.analysis.grounds.habits import compare_habits
from whowrote.analysis.names import language_name
from whowrote.analysis.screening import Case, Objection, screen_text
from whowrote.analysis.verification.answer import Propositions, Side, Verification
from whowrote.analysis.verification.explanation import explain_score, read_sides
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.weighing import CohortScorer
from whowrote.features.extractor import FeatureSpec
from whowrote.learning.card import ModelId, VerifierValidation
from whowrote.text.overlap import SAME_TEXT_SHARE, SHINGLE_WORDS, Quotations
from whowrote.text.passage import Passage
from whowrote.text.text import Text

DEFAULT_VERIFIER = "verifier-en-modern"

# The scale that the ENFSI guideline for evaluative reporting (2015) gives as its example, by the least ratio.
VERBAL_SCALE = (
    (10**6, "extremely strong"),
    (10**4, "very strong"),
    (1000, "strong"),
    (100, "moderately strong"),
    (10, "moderate"),
    (2, "weak"),
)
# Short shared runs recur by habit, and are evidence, unless they cover so much that they must be an edited copy.
_EDITED_SHARE = 0.25
_SIDES: dict[Side, str] = {"known": "Known texts", "questioned": "Questioned text"}
_HOW_TO_TRAIN = (
    "Train a verifier on five or more writers of this kind of text: `whowrote train CORPUS --name NAME --task "
    'verification`, or `"task": "verification"` in POST /v1/models/NAME/versions. Then ask for it as the model.'
)
_HOW_TO_REFER = (
    "Send texts of this kind by five or more other writers as `reference` (`--reference CORPUS`), and the ratio is "
    "against them. No training is needed."
)


def verify(
    verifier: Verifier, known: Sequence[str], questioned: str | Sequence[str], top_features: int = 10
) -> Verification:
    warnings: list[str] = []
    sent = _in_the_language(verifier, known, warnings), Text(questioned)
    sides = separate(verifier.extractor.spec, *sent)
    texts = sides.known_text, sent[1]
    if sides.copied:
        warnings.append(_describe_copy(sides))
    passages = _within_validation(verifier, sides, warnings)
    answer: dict[str, Any] = {
        "known_words": passages[0].words,
        "questioned_words": passages[1].words,
        "copied": sides.copied,
        "model": ModelId(name=verifier.name, version=verifier.version),
    }
    for side, text, passage in zip(_SIDES, sent, passages, strict=True):
        if not (objection := _screen(verifier, _SIDES[side], text, passage)):
            continue
        answer |= {"side": side, "cause": "not_prose" if objection.reason == "out_of_domain" else None}
        answer |= _basis(verifier.card.population, verifier.card.validation)
        # Too little text for a ratio can still show a habit. Another language or a log cannot.
        if top_features and objection.reason == "too_short" and all(passage.words for passage in passages):
            answer |= compare_habits(read_sides(verifier, texts, passages, verifier.card.population))
        return Verification(status="abstained", **objection._asdict(), warnings=warnings, **answer)

    first, second = map(verifier.read, passages)
    weighing = verifier.weigh(first, second)
    answer |= _basis(weighing.population, weighing.validation)
    read = read_sides(verifier, texts, passages, weighing.population) if top_features else None
    answer |= compare_habits(read) if read else {}
    if not weighing.is_answered:
        detail = (
            f"The texts are unlike those of the reference population ({weighing.population}), so no ratio would hold. "
        ) + _advice(verifier)
        answer["cause"] = "no_population"
        return Verification(status="abstained", reason="out_of_domain", detail=detail, warnings=warnings, **answer)
    warnings += weighing.warnings
    if not weighing.validation.beats_silence:
        warnings.append("In validation, this verifier did no better than saying nothing.")
    terms = explain_score(verifier, weighing, second, read, top_features)
    bound = weighing.validation.log10_lr_bound
    log10_lr = min(max(terms["score"], -bound), bound)
    return Verification(
        status="ok",
        log10_lr=log10_lr,
        verbal=in_words(log10_lr),
        bounded=abs(terms["score"]) > bound,
        warnings=warnings,
        **answer,
        **terms,
    )


def _basis(population: str, validation: VerifierValidation) -> dict[str, Any]:
    propositions = Propositions(
        same="The writer of the known texts wrote the questioned text.",
        different=f"Someone else wrote it, who is like the writers in the reference population: {population}.",
    )
    return {"propositions": propositions, "population": population, "validation": validation}


def _advice(verifier: Verifier) -> str:
    return _HOW_TO_TRAIN if isinstance(verifier.scorer, CohortScorer) else _HOW_TO_REFER


def in_words(log10_lr: float) -> str:
    ratio = 10 ** abs(log10_lr)
    strength = next((name for least, name in VERBAL_SCALE if ratio >= least), None)
    if strength is None:
        return "no support for either proposition"
    return f"{strength} support for {'the same writer' if log10_lr > 0 else 'a different writer'}"


def _in_the_language(verifier: Verifier, known: Sequence[str], warnings: list[str]) -> Text:
    """If every text is in another language they all stay, and are declined for it."""
    own = [text for text in known if Case(text).language in (None, *verifier.languages)] if len(known) > 1 else known
    if len(own) == len(known) or (pooled := Text(own)).normal.words < verifier.min_words:
        return Text(known)
    language = language_name(verifier.languages[0])
    warnings.append(f"Known texts left out as not prose in {language}: {len(set(known) - set(own))}.")
    return pooled


class Separated(NamedTuple):
    """`copied` are spans of the questioned text as sent. If it `is_known`, the known side gave them up instead.

    The offsets of `known` are in `known_text`.
    """

    known_text: Text
    known: Passage
    questioned: Passage
    copied: list[list[int]]
    is_known: bool


def separate(spec: FeatureSpec, known: Text, questioned: Text) -> Separated:
    """Two texts that share a passage are alike whoever sent them, so no passage stays on both sides."""
    first, second = spec.read(known), spec.read(questioned)
    shared = Quotations.between(second, first, SHINGLE_WORDS)
    quoted = shared if shared.share >= _EDITED_SHARE else Quotations.between(second, first)
    copied = [span for origin in quoted.spans(with_signs=True) for span in questioned.in_pieces(*origin)]
    if shared.share < SAME_TEXT_SHARE:
        return Separated(known, first, quoted.remainder(), copied, is_known=False)
    shares = (Quotations.between(spec.read(Text(piece)), second, SHINGLE_WORDS).share for piece in known.pieces)
    others = Text([piece for piece, share in zip(known.pieces, shares, strict=True) if share < SAME_TEXT_SHARE])
    return Separated(others, Quotations.between(spec.read(others), second).remainder(), second, copied, is_known=True)


def _describe_copy(sides: Separated) -> str:
    if sides.is_known:
        return "The questioned text is also among the known texts. It was taken out of them: a copy is not style."
    return "Part of the questioned text is also in the known texts. It was left out: a copy is not style."


def _within_validation(verifier: Verifier, sides: Separated, warnings: list[str]) -> list[Passage]:
    passages = []
    most_words = verifier.scorer.most_words.tolist()
    for side, whole, most in zip(_SIDES, (sides.known, sides.questioned), most_words, strict=True):
        passages.append(whole.sample(most))
        if passages[-1].words < whole.words:
            warnings.append(
                f"Of {whole.words:,} {side} words, an even sample of {passages[-1].words:,} was compared, because "
                "the verifier was not validated on more."
            )
    return passages


def _screen(verifier: Verifier, side: str, text: Text, passage: Passage) -> Objection | None:
    if objection := screen_text(Case(text), verifier.languages, verifier.min_words, can_set_language=False):
        return Objection(objection.reason, f"{side}: {objection.detail}")
    if passage.words < verifier.min_words:
        also = " and without greetings and sign-offs" * bool(verifier.extractor.spec.unread_greetings(text))
        return Objection(
            "too_short",
            f"{side}: without what is also on the other side{also}, {passage.words} words are left, and at least "
            f"{verifier.min_words} are needed.",
        )
    if cause := verifier.domain.objection(passage):
        return Objection(
            "out_of_domain",
            f"{side}: the text {cause} than those that the verifier was validated on. Remove any code, logs "
            f"and tables. If they belong to the genre: {_HOW_TO_TRAIN}",
        )
    return None
