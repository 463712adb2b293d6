"""Which of the candidates wrote a text, if any. Nothing is stored, and no questioned text affects another."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from whowrote.analysis.answers import Prediction, abstention
from whowrote.analysis.attribution import cautions
from whowrote.analysis.attribution.answer import Attribution, AttributionValidation, Window
from whowrote.analysis.attribution.calibration import Calibration, Choice
from whowrote.analysis.attribution.inputs import Variant, choice_scores, lacks_cohort, variant_for
from whowrote.analysis.attribution.known import Indexed, Known, ShingleIndex, pooled
from whowrote.analysis.attribution.observation import Observation
from whowrote.analysis.attribution.rolling import changes_of_hand, stretches
from whowrote.analysis.grounds.candidates import CandidateGrounds
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.question import TOP_FEATURES
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import NOT_PROSE, Case, screen_text
from whowrote.analysis.verification.question import bundled_verifier
from whowrote.analysis.verification.weighing import CohortScorer
from whowrote.errors import InvalidInputError, LimitError
from whowrote.features.extractor import Extractor
from whowrote.formats.records import folded
from whowrote.learning.card import ModelId
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.model import MIN_WORDS, Model
from whowrote.learning.recipe import Recipe
from whowrote.text.text import Form, Text

if TYPE_CHECKING:
    from whowrote.analysis.attribution.model import CandidateModel

MOST_CANDIDATES, MOST_KNOWN_TEXTS = 200, 50_000
# A text is not prose if its texture is this far above every known piece's. The margin is a choice, not a fit.
_TEXTURE_MARGIN = 1.25
_LONGEST_SHOWN = 40
_METHOD = (
    "Linear models are fitted on the known texts, with every candidate weighing the same. In a genre that it knows, a "
    "learned measure of style joins them. Their scores become probabilities by logistic regressions that were fitted "
    "on simulated cases from mail, forums, chat, reviews, news, blogs and novels, and tested on further cases from the "
    "same writers. Before the text is read, all candidates are equally likely, and in an open set a stranger is as "
    "likely as all of them together."
)


class Attributor:
    """With a `recipe`, its model chooses among the candidates, and the default method still detects strangers.

    The `registry` has the verifiers, which hold the measure of style and the calibration.
    """

    def __init__(
        self,
        candidates: Mapping[str, Sequence[Known]],
        registry: Registry,
        open_set: bool = True,
        recipe: Recipe | None = None,
    ) -> None:
        _check(candidates)
        self._candidates, self._open_set, self._recipe = candidates, open_set, recipe
        self._by_language: dict[str, dict[str, list[Indexed]]] = defaultdict(dict)
        indexed = {name: [Indexed.of(known) for known in texts] for name, texts in candidates.items()}
        self._shingles = ShingleIndex(indexed)
        self._shared = self._shingles.shared()
        disputed = {(each.candidate, each.position) for each in self._shared}
        for name, texts in indexed.items():
            # A text under two names would teach the model that style does not tell them apart.
            undisputed = [known for position, known in enumerate(texts) if (name, position) not in disputed]
            if not (by_language := _by_language(undisputed) or _by_language(texts)):
                detail = f"Candidate {_shown(name, candidates)} needs {MIN_WORDS} words or more in one language."
                raise InvalidInputError(detail, "candidates")
            for language, own in by_language.items():
                self._by_language[language][name] = own
        self._candidate_models: dict[str, CandidateModel] = {}
        self._recipe_models: dict[str, Model] = {}
        self._grounds: dict[str, CandidateGrounds] = {}
        languages = sorted(language for language, own in self._by_language.items() if len(own) > 1)
        self._verifiers = {language: bundled_verifier(registry, language) for language in languages}
        self._registers = {
            language: registry.get(name)
            for language in languages
            if (name := f"register-{language}") in registry.bundled_names
        }
        # A verifier's version is a hash of all its arrays, the calibration's among them.
        versions = [each.version for each in self._verifiers.values()] + [m.version for m in self._registers.values()]
        method = f"{versions}{recipe and recipe.model_dump_json()}"
        self._identity = ModelId(name="attribution", version=hashlib.sha256(method.encode()).hexdigest()[:12])

    def attribute(
        self, content: str | Sequence[str], top_features: int = TOP_FEATURES, window_words: int | None = None
    ) -> Attribution:
        overlap = self._shingles.overlap(Text(content))
        case = Case(overlap.own)
        windows = self._windows(case.text, window_words) if window_words else None
        result = self._predict(case, top_features)
        result.language, result.also_known, result.copied = case.language, overlap.also_known, overlap.copied
        result.windows, result.changes = windows, None if windows is None else changes_of_hand(windows)
        result.warnings[:0] = [*cautions.of_overlap(overlap), *cautions.of_shared(self._shared)]
        return result

    def _predict(self, case: Case, top_features: int) -> Attribution:
        if refusal := self._screen(case):
            return Attribution(**dict(refusal))
        language = case.language or ""
        model = self._candidate_model(language)
        observation = model.observe(case.text, case.counts(model.extractor))
        variant = variant_for(observation, model.is_printed)
        calibration = self._calibration(language, variant)
        # Candidates who could not be compared are among the strangers.
        prior_odds = 2 * len(self._candidates) / len(model.labels) - 1
        choice, none = calibration.probabilities(variant, observation, prior_odds)
        if self._recipe:
            chosen, grounds = self._by_recipe(case, self._recipe_model(self._recipe, language), top_features)
        else:
            chosen, grounds = self._by_default(case, variant, observation, choice, top_features)
        fields: dict[str, Any] = {"model": self._identity, "warnings": [], "validation": None}
        if probabilities := chosen.probabilities:
            left_out = sorted(set(self._candidates) - set(model.labels))
            fields["warnings"] = list(cautions.of_model(model, left_out, language))
            fields["validation"] = self._validation(model, calibration)
        if self._open_set and (label := chosen.label) is not None:
            detail = (
                f"A writer who is none of these {len(model.labels)} candidates is likelier than any one of them. More "
                "text, known or questioned, may settle it."
            )
            if lacks_cohort(observation, model.labels.index(label)) and none < 0.5:
                none = 0.5
                detail = (
                    f"{label} is the closest, but is the only writer known in that genre, so anyone who writes in it "
                    "would be as close. Add other writers of that genre as candidates."
                )
            fields["none_probability"] = none
            if none >= probabilities[label] * (1 - none):
                chosen, fields["probabilities"] = abstention("unknown_author", detail), probabilities
        return Attribution(**dict(chosen) | fields | grounds)

    def _by_default(
        self, case: Case, variant: Variant, observation: Observation, choice: Choice, top: int
    ) -> tuple[Prediction, dict[str, Any]]:
        """The choice and its grounds. The score is on the scale of the regressions' weighted mean."""
        model = self._candidate_model(case.language or "")
        ranking = (-choice.probabilities).argsort(kind="stable").tolist()
        weights = dict(zip(variant.choosing, choice.weights.tolist(), strict=True))
        total = math.fsum(weight for name, weight in weights.items() if name in model.methods)
        shares = {name: weight / total for name, weight in weights.items() if name in model.methods}
        parts, style_score = [(model.extractor, model.weigh(case.counts(model.extractor), shares))], None
        if model.styles and (others := {n: weight / total for n, weight in weights.items() if n not in shares}):
            by_measure = choice_scores(variant, observation) @ [others.get(name, 0) for name in weights]
            divided = model.styles.weigh(model.extractor.spec.read(case.text), others, by_measure)
            parts.append((model.styles.extractor, divided))
            style_score = by_measure.item(ranking[0])
        probabilities = {model.labels[label]: choice.probabilities.item(label) for label in ranking}
        closest = model.labels[ranking[0]]
        grounds = self._grounds_for(case, model.extractor).explain(case.text, parts, closest, top)
        grounds["style_score"] = style_score
        return Prediction(status="ok", label=closest, probabilities=probabilities), grounds

    def _by_recipe(self, case: Case, model: Model, top: int) -> tuple[Prediction, dict[str, Any]]:
        chosen = predict(case, model, top)
        if (closest := next(iter(chosen.probabilities), None)) is None:
            return chosen, {}
        return chosen, self._grounds_for(case, model.extractor).describe(case.text, chosen.features, closest, top)

    def _grounds_for(self, case: Case, extractor: Extractor) -> CandidateGrounds:
        if (language := case.language or "") not in self._grounds:
            texts = {name: [known.text for known in own] for name, own in sorted(self._by_language[language].items())}
            self._grounds[language] = CandidateGrounds(texts, extractor, language)
        return self._grounds[language]

    def _calibration(self, language: str, variant: Variant) -> Calibration:
        verifier = self._verifiers[language]
        if isinstance(verifier.scorer, CohortScorer) or not verifier.scorer.attribution:
            raise RuntimeError(f"{verifier.name} has no calibration for attribution. Rebuild it with models.build.")
        return Calibration.stored(verifier.scorer.attribution, variant)

    def _validation(self, model: "CandidateModel", calibration: Calibration) -> AttributionValidation:
        tested = calibration.reliability
        return AttributionValidation(
            method=_METHOD + " This case's recipe chose among the candidates instead." * bool(self._recipe),
            known_words=dict(zip(model.labels, model.known.words.tolist(), strict=True)),
            known_accuracy=round(model.methods["ngrams"][1].accuracy, 4),
            trials=tested.trials,
            reliability=tested.bins,
        )

    def _screen(self, case: Case) -> Prediction | None:
        language = case.language or ""
        if len(writers := self._by_language.get(language, {})) < 2:
            reason, detail = screen_text(case, (), MIN_WORDS) or ("too_short", "")
            if reason == "unsupported_language":
                detail = (
                    f"The language was taken to be '{language}', and {'only one' if writers else 'no'} candidate has "
                    "known writing in it. Texts are compared within one language, between two candidates or more."
                )
            return abstention(reason, detail, self._identity)
        if objection := screen_text(case, [language], MIN_WORDS):
            return abstention(*objection, self._identity)
        model = self._candidate_model(language)
        if (passage := model.extractor.spec.read(case.text)).words < MIN_WORDS:
            detail = f"At least {MIN_WORDS} words are needed, and {passage.words} are left without the greetings."
            return abstention("too_short", detail, self._identity)
        rates = zip(passage.texture, NOT_PROSE, model.highest_texture, strict=True)
        if any(rate > max(limit, _TEXTURE_MARGIN * known) for rate, limit, known in rates):
            detail = "The text reads like code, a log or a table, and the known texts do not. Send a person's prose."
            return abstention("out_of_domain", detail, self._identity)
        return None

    def _candidate_model(self, language: str) -> "CandidateModel":
        from whowrote.analysis.attribution.model import CandidateModel  # scipy takes half a second to import.
        from whowrote.analysis.attribution.printed import is_printed

        if language not in self._candidate_models:
            candidates, verifier = self._by_language[language], self._verifiers[language]
            register = self._registers.get(language)
            form: Form = "literary" if register and is_printed(candidates, verifier, register) else "body"
            self._candidate_models[language] = CandidateModel.fit(candidates, language, verifier, form)
        return self._candidate_models[language]

    def _recipe_model(self, recipe: Recipe, language: str) -> Model:
        from whowrote.learning.training import train

        if language not in self._recipe_models:
            documents = [
                CorpusDocument(f"{name}\n{index}", known.text, {"author": name}, group=known.group)
                for name, texts in sorted(self._by_language[language].items())
                for index, known in enumerate(texts)
            ]
            for_authors = recipe.model_copy(update={"target": "author", "group_by": None, "open_set": False})
            self._recipe_models[language] = replace(train(for_authors, documents), languages=[language])
        return self._recipe_models[language]

    def _windows(self, text: Text, words: int) -> list[Window]:
        windows = []
        for start, end in stretches(text, words):
            found = self._predict(Case(text.string[start:end]), 0)
            fields = found.model_dump(include={"label", "closest", "probabilities", "none_probability"})
            windows.append(Window(span=[start, end], **fields))
        return windows


def _check(candidates: Mapping[str, Sequence[Known]]) -> None:
    if len(candidates) < 2:
        raise InvalidInputError("Attribution needs two candidates or more. For one, use verify.", "candidates")
    spellings: dict[str, str] = {}
    for name in candidates:
        if (other := spellings.setdefault(folded(name), name)) != name:
            raise InvalidInputError(
                f"Candidates {_shown(other, candidates)} and {_shown(name, candidates)} differ only in case or "
                "spacing. If they are one person, send their texts under one name, and if not, give them names that "
                "differ.",
                "candidates",
            )
    texts = sum(map(len, candidates.values()))
    for count, limit, what in ((len(candidates), MOST_CANDIDATES, "candidates"), (texts, MOST_KNOWN_TEXTS, "texts")):
        if count > limit:
            raise LimitError(f"There are {count:,} {what}, and the limit is {limit:,}. Train a model.", "candidates")


def _shown(name: str, names: Iterable[str]) -> str:
    """A long one may be a text that was sent in a name's place."""
    return repr(name) if len(name) <= _LONGEST_SHOWN else f"number {list(names).index(name) + 1}"


def _by_language(texts: Sequence[Indexed]) -> dict[str, list[Indexed]]:
    """Texts too short to tell are given the language of them all together."""
    found: dict[str, list[Indexed]] = defaultdict(list)
    short = []
    for known in texts:
        if known.language:
            found[known.language].append(known)
        elif known.words:
            short.append(known)
    together = pooled(short)
    if together.normal.words >= MIN_WORDS or together.language in found:
        found[together.language] += short
    return found
