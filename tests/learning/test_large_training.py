"""The limit on labels, and that each shortcut for a large corpus gives what the plain way gives."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from threadpoolctl import threadpool_limits

import whowrote
from tests.samples import synthetic_documents, synthetic_rows, synthetic_text
from whowrote.analysis.profile.model import files_of
from whowrote.cli import main
from whowrote.errors import InvalidInputError
from whowrote.learning import training
from whowrote.learning.calibration import fitting
from whowrote.learning.calibration.by_length import BREAKPOINTS
from whowrote.learning.data.corpus import MOST_LABELS
from whowrote.learning.learners import kernel_ridge, svm
from whowrote.learning.learners.scorer import SharedGram
from whowrote.learning.recipe import Recipe
from whowrote.learning.validation import cross_validation

AUTHOR = Recipe(target="author")
TOO_MANY = [{"id": str(n), "author": f"writer {n}", "text": "Some words."} for n in range(MOST_LABELS + 1)]
REFUSAL = "at most 2,000 labels, and the corpus has 2,001 values of 'author'"
NINE_AUTHORS = synthetic_documents(
    [{"id": str(n), "author": f"w{n % 9}", "text": synthetic_text([f"habit{n % 9}"], n)} for n in range(45)]
)


class BegunError(Exception):
    pass


def test_too_many_labels_are_refused_before_any_text_is_read(client, tmp_path, monkeypatch):
    def begin(*_):
        raise BegunError

    monkeypatch.setattr(training, "with_defaults", begin)
    with pytest.raises(InvalidInputError, match=REFUSAL):
        whowrote.train(TOO_MANY, name="crowd", target="author")
    (corpus := tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, TOO_MANY)))
    result = CliRunner().invoke(main, ["train", str(corpus), "--target", "author", "--name", "crowd"])
    assert result.exit_code
    assert REFUSAL in " ".join(result.output.split())
    response = client.post("/v1/models/crowd/versions", json={"target": "author", "documents": TOO_MANY})
    assert (response.status_code, response.json["errors"][0]["field"]) == (422, "target")
    assert REFUSAL in response.text
    # A stranger is no label.
    with pytest.raises(BegunError):
        whowrote.train([TOO_MANY[0] | {"stranger": True}, *TOO_MANY[1:]], name="crowd", target="author")


def test_a_model_does_not_depend_on_the_number_of_threads():
    documents, versions = synthetic_documents(synthetic_rows(70, words=30)), set()
    for threads in (1, 2):
        with threadpool_limits(threads):
            versions.add(files_of("m", training.train(AUTHOR, documents)).version)
    assert len(versions) == 1


def test_a_few_classes_and_features_at_a_time_change_nothing(monkeypatch):
    at_once = training.train(AUTHOR, NINE_AUTHORS)
    monkeypatch.setattr(cross_validation, "_CLASSES_AT_ONCE", 4)
    monkeypatch.setattr(svm, "_WEIGHTS_AT_ONCE", 5000)
    in_parts = training.train(AUTHOR, NINE_AUTHORS)
    assert in_parts.card == at_once.card
    assert files_of("m", in_parts).version == files_of("m", at_once).version
    _, strengths = at_once.classifier.scorer.strengths()
    for label, own in zip(at_once.labels, strengths, strict=False):
        listed = [feature.weight for feature in at_once.card.top_features[label]]
        assert listed == pytest.approx(np.sort(own)[::-1][:15], abs=1e-4)


def test_folds_that_share_a_gram_matrix_score_as_with_their_own(monkeypatch):
    alone = training.train(AUTHOR, NINE_AUTHORS).classifier
    solved, solve = [], kernel_ridge._by_conjugate_gradients
    monkeypatch.setattr(kernel_ridge, "_by_conjugate_gradients", lambda *given: solved.append(1) or solve(*given))
    monkeypatch.setattr(kernel_ridge, "_FEWEST_SHARED_ROWS", 0)
    monkeypatch.setattr(kernel_ridge, "_ROWS_A_CLASS", 0)
    shared = training.train(AUTHOR, NINE_AUTHORS).classifier
    assert len(solved) == AUTHOR.folds
    assert (shared.scorer.levels == alone.scorer.levels).all()
    assert shared.calibration.slopes == pytest.approx(alone.calibration.slopes, rel=0.02)


@pytest.mark.parametrize("preconditioner", [None, "similar", "unrelated"])
def test_duals_solve_the_ridge_regression(preconditioner):
    random = np.random.default_rng(0)
    table = (random.random((60, 400)) * (random.random((60, 400)) < np.geomspace(0.01, 0.6, 400))).astype(np.float32)
    targets, costs = random.choice([-1.0, 1.0], (60, 3)), random.uniform(5, 20, 60)
    other = table * random.uniform(0.8, 1.2, 400) if preconditioner == "similar" else random.random((60, 400)) - 0.5
    shared = preconditioner and SharedGram([np.tril(other @ other.T).astype(np.float32)], np.arange(60))
    duals, intercepts = kernel_ridge.fit_duals(sparse.csc_matrix(table), targets, costs, shared)
    gram = table.astype(float) @ table.T
    mean_square = gram.diagonal().mean()
    exact = np.linalg.solve(gram / mean_square + 1 + np.diag(0.5 / costs), targets)
    assert np.linalg.norm(duals * mean_square - exact) < (2e-3 if shared else 1e-5) * np.linalg.norm(exact)
    assert intercepts == pytest.approx(exact.sum(axis=0), abs=2e-3)


def test_repeated_texts_can_be_fitted_at_any_cost():
    table = np.random.default_rng(0).random((20, 300), np.float32).repeat(10, axis=0)
    targets = np.tile([[1.0], [-1.0]], (10, 1)).repeat(10, axis=0)
    duals, intercepts = kernel_ridge.fit_duals(sparse.csc_matrix(table), targets, np.full(200, 1e12))
    assert table @ (table.T @ duals) + intercepts == pytest.approx(targets, abs=0.01)


@pytest.mark.parametrize("stage", ["closed", "open", "bending"])
def test_calibration_minimises_the_cross_entropy(stage, monkeypatch):
    monkeypatch.setattr(fitting, "_CELLS_AT_ONCE", 50)
    random = np.random.default_rng(0)
    inputs, truth, weights = random.normal(size=(40, 6)) * 3, random.integers(6, size=40), random.random(40)
    basis, priors = random.dirichlet([1, 1], 40), random.dirichlet([5] * 6)
    rows = fitting._Rows(basis, truth, weights, 0.1, priors)
    slope_of_class = np.eye(2)[[0] * 5 + [1]] if stage == "open" else np.ones((6, 1))
    logs = log_softmax(inputs, axis=1)
    fitted = (
        fitting._Bending(logs.copy(), rows) if stage == "bending" else fitting._Scaling(inputs, slope_of_class, rows)
    )

    def plain(flat):
        own = basis @ flat.reshape(2, -1)
        if stage == "bending":
            pieces = np.clip(logs[:, :, None], BREAKPOINTS[:-1], BREAKPOINTS[1:]) - BREAKPOINTS[1:]
            logits = np.einsum("nkj,nj->nk", pieces, own)
        else:
            logits = inputs * (own[:, :-6] @ slope_of_class.T) + own[:, -6:] + np.log(priors)
        return -weights @ (log_softmax(logits, axis=1) * (np.eye(6)[truth] * 0.9 + 0.1 * priors)).sum(axis=1)

    table = random.uniform(0.5, 1.5, fitted.curvatures.shape)
    value, gradient = fitted.loss(table)
    assert value == pytest.approx(plain(table))
    assert gradient.ravel() == pytest.approx(approx_fprime(table.ravel(), plain), abs=1e-4)


def test_where_a_calibration_starts_from_does_not_decide_it():
    random, priors = np.random.default_rng(0), np.array([0.25, 0.25, 0.5])
    truth, words = random.integers(3, size=600), random.integers(20, 400, 600)
    held_out = fitting.HeldOutScores(np.eye(3)[truth] + random.normal(size=(600, 3)), words, truth, np.ones(600))
    seen = held_out.select(np.arange(600) < 200)
    near = fitting.fit_calibration(held_out, priors, 600, open_set=True)
    cold, warm = (fitting.fit_calibration(seen, priors, 600, True, start) for start in (None, near))
    of_all, of_cold, of_warm = (
        np.array([each.probabilities(*row) for row in zip(held_out.scores, words.tolist(), strict=True)])
        for each in (near, cold, warm)
    )
    assert np.abs(of_warm - of_cold).max() < 0.005 < 0.05 < np.abs(of_all - of_cold).max()
