"""Which of the candidates wrote a text, if any. Nothing is stored, and no questioned text affects another."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from whowrote.analysis.answers import Prediction, abstention
from whowrote.analysis.attribution.answer import Attribution, AttributionValidation, Window
from whowrote.analysis.attribution.calibration import NOT_VERIFIED, AttributionCalibration, VerifierScore
from whowrote.analysis.attribution.known import Indexed, Known, ShingleIndex, pooled
from whowrote.analysis.grounds.candidates import CandidateGrounds
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.question import TOP_FEATURES
from whowrote.analysis.screening import NOT_PROSE, Case, screen_text
from whowrote.analysis.verification.background import TextFeatures
from whowrote.analysis.verification.model import Verifier
from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.records import folded
from whowrote.learning.card import ModelId
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.model import MIN_WORDS, Model
from whowrote.learning.recipe import Recipe
from whowrote.text.text import Text

if TYPE_CHECKING:
    from whowrote.analysis.attribution.model import CandidateModel

MOST_CANDIDATES, MOST_KNOWN_TEXTS, MOST_WINDOWS = 200, 50_000, 2000
# A text is not prose if its texture is this far above every known piece's. The margin is a choice, not a fit.
_TEXTURE_MARGIN = 1.25
_METHOD = (
    "A linear model is fitted on the known texts, with every candidate weighing the same. Its scores become "
    "probabilities by a calibration that was fitted on simulated cases from blogs, novels and tweets, and tested on "
    "further ones. Before the text is read, all candidates are equally likely, and in an open set a stranger is as "
    "likely as all of them together. For English that is like blog posts, the probability of a stranger also rests on "
    "the bundled verifier's ratio for the closest candidate."
)


class CandidateVerifier:
    """Verifies a text against one candidate. Unlike the candidates' model, a verifier knows how other people write."""

    def __init__(self, verifier: Verifier, candidates: Mapping[str, Sequence[Indexed]]) -> None:
        self._verifier, self._candidates = verifier, candidates
        self._most_known, self._most_questioned = verifier.scorer.most_words.tolist()
        self._known: dict[str, TextFeatures | None] = {}

    def score(self, candidate: str, text: Text) -> VerifierScore:
        if candidate not in self._known:
            self._known[candidate] = self._read(pooled(self._candidates[candidate]), self._most_known)
        known, questioned = self._known[candidate], self._read(text, self._most_questioned)
        if known is None or questioned is None:
            return NOT_VERIFIED
        found = self._verifier.weigh(known, questioned)
        return VerifierScore(found.base + sum(each.contribution for each in found.methods), found.is_answered)

    def _read(self, text: Text, most_words: int) -> TextFeatures | None:
        passage = self._verifier.extractor.spec.read(text).sample(most_words)
        is_usable = passage.words >= self._verifier.min_words and not self._verifier.domain.objection(passage)
        return self._verifier.read(passage) if is_usable else None


class Attributor:
    """With a `recipe`, its model chooses among the candidates, and the default method still detects strangers.

    In its own language and population, the `verifier` helps with that.
    """

    def __init__(
        self,
        candidates: Mapping[str, Sequence[Known]],
        open_set: bool = True,
        recipe: Recipe | None = None,
        verifier: Verifier | None = None,
    ) -> None:
        _check(candidates)
        self._candidates, self._open_set, self._recipe = candidates, open_set, recipe
        self._by_language: dict[str, dict[str, list[Indexed]]] = defaultdict(dict)
        indexed = {name: [Indexed.of(known) for known in texts] for name, texts in candidates.items()}
        for name, texts in indexed.items():
            for language, own in _by_language(name, texts).items():
                self._by_language[language][name] = own
        self._shingles = ShingleIndex(indexed)
        self._candidate_models: dict[str, CandidateModel] = {}
        self._recipe_models: dict[str, Model] = {}
        self._grounds: dict[str, CandidateGrounds] = {}
        self._calibration = AttributionCalibration.bundled()
        self._verifiers = {
            language: CandidateVerifier(verifier, own)
            for language, own in self._by_language.items()
            if open_set and verifier and language in verifier.languages
        }
        method = f"{self._calibration.digest}{verifier and verifier.version}{recipe and recipe.model_dump_json()}"
        self._identity = ModelId(name="attribution", version=hashlib.sha256(method.encode()).hexdigest()[:12])

    def attribute(
        self, content: str | Sequence[str], top_features: int = TOP_FEATURES, window_words: int | None = None
    ) -> Attribution:
        overlap = self._shingles.overlap(Text(content))
        case = Case(overlap.own)
        windows = self._windows(case.text, window_words) if window_words else None
        prediction = self._predict(case, top_features)
        result = Attribution(
            # A recipe's model speaks of its own validation, which is not that of the answer.
            **dict(prediction) | {"warnings": [], "validation": None} | self._explain(case, prediction, top_features),
            language=case.language,
            also_known=overlap.also_known,
            copied=overlap.copied,
            windows=windows,
        )
        if overlap.is_known:
            result.warnings.append(
                "Much of this text is also among the known texts of "
                f"{'; '.join(dict.fromkeys(copy.candidate for copy in overlap.also_known))}. The answer then "
                "recognises the text, and is no evidence of style. Remove it from the known texts."
            )
        elif overlap.copied:
            result.warnings.append(
                "Part of this text is also in the known texts, word for word. It was left out: a copy is not style."
            )
        if prediction.probabilities and case.language:
            model = self._candidate_model(case.language)
            result.warnings += _cautions(model, sorted(set(self._candidates) - set(model.labels)), case.language)
            result.validation = AttributionValidation(
                method=_METHOD + " This case's recipe chose among the candidates instead." * bool(self._recipe),
                known_words=dict(zip(model.labels, model.validation.words.tolist(), strict=True)),
                known_accuracy=round(model.validation.accuracy, 4),
                trials=self._calibration.trials,
                reliability=list(self._calibration.reliability),
            )
        return result

    def _predict(self, case: Case, top_features: int) -> Prediction:
        if refusal := self._screen(case):
            return refusal
        language = case.language or ""
        model = self._candidate_model(language)
        evidence, observation = model.observe(case.counts(model.extractor))
        verifier = self._verifiers.get(language)
        verified = verifier.score(model.labels[evidence.scores.argmax()], case.text) if verifier else NOT_VERIFIED
        # Candidates who could not be compared are among the strangers.
        prior_odds = 2 * len(self._candidates) / len(model.labels) - 1
        among, none = self._calibration.probabilities(observation, verified, prior_odds)
        ranking = (-among).argsort(kind="stable").tolist()
        if self._recipe:
            chosen = predict(case, self._recipe_model(self._recipe, language), top_features)
        else:
            chosen = Prediction(
                status="ok",
                label=model.labels[ranking[0]],
                probabilities={model.labels[label]: among.item(label) for label in ranking},
            )
        fields: dict[str, Any] = {"model": self._identity}
        if self._open_set and chosen.label is not None:
            fields["none_probability"] = none
            if none >= chosen.probabilities[chosen.label] * (1 - none):
                fields["probabilities"] = chosen.probabilities
                chosen = abstention(
                    "unknown_author",
                    f"A writer who is none of these {len(among)} candidates is likelier than any one of them. More "
                    "text, known or questioned, may settle it.",
                )
        return chosen.model_copy(update=fields)

    def _explain(self, case: Case, prediction: Prediction, top: int) -> dict[str, Any]:
        """The grounds for the closest candidate, named or not."""
        if not prediction.probabilities or not (language := case.language):
            return {}
        model, closest = self._candidate_model(language), next(iter(prediction.probabilities))
        if language not in self._grounds:
            texts = {name: [known.text for known in self._by_language[language][name]] for name in model.labels}
            extractor = (self._recipe_model(self._recipe, language) if self._recipe else model).extractor
            self._grounds[language] = CandidateGrounds(texts, extractor, language)
        if self._recipe:
            return self._grounds[language].describe(case.text, prediction.features, closest, top)
        return self._grounds[language].explain(
            case.text, model.scorer.weigh(case.counts(model.extractor)), closest, top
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
        rates = zip(model.extractor.spec.read(case.text).texture, NOT_PROSE, model.highest_texture, strict=True)
        if any(rate > max(limit, _TEXTURE_MARGIN * known) for rate, limit, known in rates):
            detail = "The text reads like code, a log or a table, and the known texts do not. Send a person's prose."
            return abstention("out_of_domain", detail, self._identity)
        return None

    def _candidate_model(self, language: str) -> "CandidateModel":
        from whowrote.analysis.attribution.model import CandidateModel  # scipy takes half a second to import.

        if language not in self._candidate_models:
            self._candidate_models[language] = CandidateModel.fit(self._by_language[language], language)
        return self._candidate_models[language]

    def _recipe_model(self, recipe: Recipe, language: str) -> Model:
        from whowrote.learning.training import train

        if language not in self._recipe_models:
            documents = [
                CorpusDocument(f"{name}\n{index}", known.text, {"author": name}, group=known.group)
                for name, texts in sorted(self._by_language[language].items())
                for index, known in enumerate(texts)
            ]
            for_authors = recipe.model_copy(update={"target": "author", "group_by": None})
            self._recipe_models[language] = replace(train(for_authors, documents), languages=[language])
        return self._recipe_models[language]

    def _windows(self, text: Text, words: int) -> list[Window]:
        """Stretches that overlap by half, so that a change of writer is near the edge of one."""
        if text.is_pooled:
            raise InvalidInputError("Pooled texts have no order to roll through. Send one `text`.", "window_words")
        passage = text.with_repeats
        starts = passage.origin_starts[passage.tokens.starts[passage.tokens.is_word]].tolist()
        halves = max(round(2 * len(starts) / words), 2)
        if halves - 1 > MOST_WINDOWS:
            raise LimitError(
                f"That gives {halves - 1:,} windows, and the limit is {MOST_WINDOWS:,}. Use longer ones.",
                "window_words",
            )
        edges = [0, *(starts[n * len(starts) // halves] if starts else 0 for n in range(1, halves)), len(text.string)]
        windows = []
        for start, end in zip(edges, edges[2:], strict=False):
            found = self._predict(Case(text.string[start:end]), 0)
            fields = found.model_dump(include={"label", "probabilities", "none_probability"})
            windows.append(Window(span=[start, end], **fields))
        return windows


def _check(candidates: Mapping[str, Sequence[Known]]) -> None:
    if len(candidates) < 2:
        raise InvalidInputError("Attribution needs two candidates or more. For one, use verify.", "candidates")
    spellings: dict[str, str] = {}
    for name in candidates:
        if (other := spellings.setdefault(folded(name), name)) != name:
            raise InvalidInputError(
                f"{other!r} and {name!r} differ only in case or spacing. If they are one person, send their texts "
                "under one name, and if not, give them names that differ.",
                "candidates",
            )
    texts = sum(map(len, candidates.values()))
    for count, limit, what in ((len(candidates), MOST_CANDIDATES, "candidates"), (texts, MOST_KNOWN_TEXTS, "texts")):
        if count > limit:
            raise LimitError(f"There are {count:,} {what}, and the limit is {limit:,}. Train a model.", "candidates")


def _by_language(name: str, texts: Sequence[Indexed]) -> dict[str, list[Indexed]]:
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
    if not found:
        raise InvalidInputError(f"Candidate {name!r} needs {MIN_WORDS} words or more in one language.", "candidates")
    return found


def _cautions(model: "CandidateModel", left_out: list[str], language: str) -> list[str]:
    cautions = []
    if left_out:
        cautions.append(
            f"Not compared, and so not ruled out, for want of writing in '{language}': {'; '.join(left_out)}."
        )
    if divided := [label for label, flag in zip(model.labels, model.validation.is_divided, strict=True) if flag]:
        cautions.append(f"Known from one text or group, whose topic may pass for style: {'; '.join(divided)}.")
    return cautions
