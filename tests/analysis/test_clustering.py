import csv
import io
import json
import math
import statistics
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from rich.progress import Progress
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

import whowrote
from tests.samples import FOREIGN, LETTER, SPANISH, synthetic_rows
from whowrote.analysis.clustering import maps, z_scores
from whowrote.analysis.clustering.hierarchy import consensus
from whowrote.cli import main
from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.newick import Fork, newick

SVG = "{http://www.w3.org/2000/svg}"
# Uses of "z", "y" and "x", which are in order of frequency and not of the alphabet.
COUNTS = {"p": (6, 3, 1), "q": (9, 2, 9), "r": (5, 5, 0), "s": (14, 5, 1)}
TEXTS = {name: "z " * z + "y " * y + "x " * x for name, (z, y, x) in COUNTS.items()}
RATES = [[100 * count / sum(row) for count in row] for row in COUNTS.values()]
Z = [
    [
        (x - statistics.mean(all_)) / statistics.stdev(all_)
        for x, all_ in zip(row, zip(*RATES, strict=True), strict=True)
    ]
    for row in RATES
]
DEFINITIONS = {
    "manhattan": lambda a, b: sum(abs(RATES[a][i] - RATES[b][i]) for i in range(3)),
    "delta": lambda a, b: sum(abs(Z[a][i] - Z[b][i]) for i in range(3)) / 3,
    "eder": lambda a, b: sum(abs(Z[a][i] - Z[b][i]) * weight for i, weight in enumerate([4 / 3, 3 / 3, 2 / 3])) / 3,
    "cosine": lambda a, b: 1 - sum(Z[a][i] * Z[b][i] for i in range(3)) / math.hypot(*Z[a]) / math.hypot(*Z[b]),
}
# The distances are twice the gaps between 0, 10, 40 and 100.
LINE = {name: "x " * uses + "y " * (10 - uses) for name, uses in zip("abcd", (0, 1, 4, 10), strict=True)}


def table(study, name):
    return [*csv.reader(io.StringIO(study.files[name]))]


@pytest.mark.parametrize("distance", DEFINITIONS)
def test_distances_follow_their_definitions(distance):
    expected = [[DEFINITIONS[distance](a, b) for b in range(4)] for a in range(4)]
    for chosen in ({}, {"words": ["x", "Y", "z"]}):
        np.testing.assert_allclose(whowrote.cluster(TEXTS, distance=distance, **chosen).distances, expected, atol=1e-12)


@pytest.mark.parametrize("distance", DEFINITIONS)
@pytest.mark.parametrize("texts", [["a b b"] * 3, ["a", "b"], ["a", "a b", "b"]])
def test_texts_with_no_spread_still_give_numbers(texts, distance):
    study = whowrote.cluster(texts, distance=distance, linkage="ward", files=True)
    assert all(np.isfinite(each).all() for each in (study.distances, study.coordinates, study.pca.loadings))
    assert not any("nan" in plot for _, plot in study.plots)
    assert (study.distances[0][-1] == pytest.approx(0)) == (texts[0] == texts[-1])


@pytest.mark.parametrize(("linkage", "height"), [("complete", 80), ("average", 70), ("ward", 70 * math.sqrt(4 / 3))])
def test_linkages(linkage, height):
    assert f"(c:{height:.8g},(a:20,b:20):{height - 20:.8g})" in whowrote.cluster(LINE, linkage=linkage).newick


def test_a_consensus_keeps_the_groups_of_a_majority():
    pairs = [Fork((0, 1), 1), Fork((2, 3), 1), Fork((4, 5), 2)]
    ladder = [Fork((0, 1), 1), Fork((4, 2), 2), Fork((5, 3), 3)]
    assert newick("abcd", consensus([pairs, pairs, ladder], 4, 0.5)) == "((a,b)1,(c,d)0.667);"
    assert newick("abcd", consensus([pairs, pairs, ladder], 4, 0.7)) == "(c,d,(a,b)1);"
    assert newick("abcd", consensus([pairs, ladder], 4, 0.5)) == "(c,d,(a,b)1);"


def test_a_consensus_finds_the_authors_and_counts_no_tree_twice():
    rows = synthetic_rows(2, words=600, strength=0.3)
    study = whowrote.cluster(rows, distance="cosine", most_frequent=[20, 30, 40, 5000, 6000])
    support = {frozenset(branch.documents): branch.support for branch in study.branches}
    assert [support[frozenset({f"{name}-0", f"{name}-1"})] for name in ("Ash", "Birch", "Cedar")] == [1, 1, 1]
    assert study.title.endswith("consensus of 4")
    assert sum(edge.weight for edge in study.edges) == 4 * len(rows) * (3 + 2 + 1)


def test_a_consensus_ranges_over_cullings(tmp_path):
    # Only a and b have "x", which joins them until it is culled.
    texts = {"a": "x " * 8 + "y z z z", "b": "x " * 8 + "y y y z", "c": "y z z z z z", "d": "y y y y y z"}
    study = whowrote.cluster(texts, culling=[100, 0, 50])
    assert study.title.endswith("2 to 3 words, culled at 0 to 100%, complete linkage, consensus of 2")
    alone = [whowrote.cluster(texts, culling=culling) for culling in (0, 100)]
    assert (study.features, study.distances) == (alone[0].features, alone[0].distances)
    assert sum(edge.weight for edge in study.edges) == sum(edge.weight for each in alone for edge in each.edges)
    for name, text in texts.items():
        (tmp_path / f"{name}.txt").write_text(text)
    arguments = ["cluster", str(tmp_path), "--culling", "0:100:50", "--most-frequent", "1,3", "--json"]
    assert json.loads(CliRunner().invoke(main, arguments).stdout)["title"].endswith("consensus of 4")


@pytest.mark.parametrize(
    ("names", "authors"),
    [
        (["Ash_Gate.txt", "Birch_Door.txt", "note.txt"], ["Ash", "Birch", None]),
        (["all/Ash/a_b.txt", "all/Birch/old/c_d.txt", "all/e_f.txt"], ["Ash", "Birch", None]),
        (["my_note.txt", "one.txt", "two.txt"], [None] * 3),
    ],
)
def test_uploads_have_the_authors_that_a_folder_of_them_has(client, tmp_path, names, authors):
    for name, text in zip(names, TEXTS.values(), strict=False):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    files = [(io.BytesIO((tmp_path / name).read_bytes()), name) for name in names]
    assert [row["author"] for row in client.post("/v1/cluster", data={"file": files}).json["documents"]] == authors
    assert [row.author for row in whowrote.cluster(tmp_path).documents] == authors


def test_the_command_shows_its_progress_on_a_terminal_only(tmp_path, monkeypatch):
    (corpus := tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, synthetic_rows(2))))
    arguments = ["cluster", str(corpus), "--most-frequent", "10,20", "--json"]
    piped = CliRunner().invoke(main, arguments)
    steps, update = [], Progress.update

    def draw_every_step(bar, task, **state):
        steps.append((state["completed"], state["description"].split()[0].rstrip(":")))
        update(bar, task, refresh=True, **state)

    monkeypatch.setattr(Progress, "update", draw_every_step)
    terminal = {"TTY_COMPATIBLE": "1", "TERM": "xterm"}
    shown = CliRunner().invoke(main, [*arguments, "--newick", str(tmp_path / "tree.nwk")], env=terminal)
    shares, names = zip(*steps, strict=True)
    assert [*dict.fromkeys(names)] == ["reading", "counting", "clustering", "mapping", "writing"]
    assert [*shares] == sorted(shares)
    assert 0.9 <= shares[-1] <= 1
    assert all(name in shown.stderr and name not in piped.stderr for name in names)
    assert json.loads(shown.stdout) == json.loads(piped.stdout)


def test_pca_agrees_with_scikit_learn_and_mds_recovers_a_plane():
    rates = np.random.default_rng(0).random((7, 12))
    ours, theirs = maps.principal_components(rates), PCA(2).fit(z_scores(rates))
    signs = np.sign(np.array(ours.loadings)[0] * theirs.components_[:, 0])
    np.testing.assert_allclose(ours.loadings, theirs.components_.T * signs)
    np.testing.assert_allclose(ours.coordinates, theirs.transform(z_scores(rates)) * signs)
    np.testing.assert_allclose(ours.explained, theirs.explained_variance_ratio_)
    np.testing.assert_allclose(pdist(maps.classical_scaling(squareform(pdist(rates[:, :2])))), pdist(rates[:, :2]))


def test_the_network_and_the_frequency_table():
    study = whowrote.cluster(LINE, files=True)
    weights = {source + target: float(weight) for source, target, weight, _ in table(study, "edges.csv")[1:]}
    assert weights == {"ab": 6, "ac": 4, "ad": 2, "bc": 5, "bd": 3, "cd": 4}
    assert table(study, "frequencies.csv")[:3] == [["document", "y", "x"], ["a", "100.0", "0.0"], ["b", "90.0", "10.0"]]


@pytest.mark.parametrize(
    ("options", "features"),
    [
        ({"ngram": 2}, ["he ran", "ran ran", "ran so", "so he", "we ran"]),
        ({"unit": "characters", "ngram": 3, "most_frequent": 3}, [" ra", "ran", "an "]),
        ({"culling": 100, "most_frequent": 2}, ["ran", "so"]),
        ({"remove_pronouns": True, "language": "en"}, ["ran", "so"]),
        ({"remove_pronouns": True, "language": "en", "ngram": 2}, ["ran ran", "ran so"]),
    ],
)
def test_the_choice_of_features(options, features):
    assert whowrote.cluster(["So, he ran.", "We ran, ran so"], **options).features == features


def test_pronouns_are_those_of_the_texts_language():
    spanish = [SPANISH + " Ella", SPANISH + " he"]
    assert {"ella", "he"} & {*whowrote.cluster(spanish, remove_pronouns=True).features} == {"he"}
    assert {"ella", "he"} & {*whowrote.cluster(spanish, remove_pronouns=True, language="en-GB").features} == {"ella"}
    with pytest.raises(InvalidInputError, match="English and Spanish"):
        whowrote.cluster([next(iter(FOREIGN.values()))] * 2, remove_pronouns=True)


def test_samples():
    texts = {"long": "a a b b c", "short": "d"}
    study = whowrote.cluster(texts, sample_words=2)
    assert ([row.id for row in study.documents], study.features) == (["long_1", "long_2"], ["a", "b"])
    assert "shorter than one sample: short" in study.warnings[0]
    drawn = whowrote.cluster([LETTER], sample_words=20, random_samples=3)
    assert drawn == whowrote.cluster([LETTER], sample_words=20, random_samples=3)
    assert ([row.words for row in drawn.documents], drawn.distances[0][1] > 0) == ([20] * 3, True)
    assert not np.any(whowrote.cluster(texts, sample_words=5, random_samples=2).distances)


def test_too_many_texts_are_refused_unless_they_are_pooled(client):
    rows = [{"text": "a b" if n % 2 else "a", "author": "AB"[n % 2]} for n in range(32_000)]
    refusal = client.post("/v1/cluster", json={"documents": rows})
    assert (refusal.status_code, "32,000 texts, and the limit is 1,000" in refusal.text) == (413, True)
    with pytest.raises(LimitError, match="limit is 3,000"):
        whowrote.cluster(rows)
    with pytest.raises(LimitError, match="over 3,000 samples"):
        whowrote.cluster(["a " * 3001], sample_words=1)
    pooled = client.post("/v1/cluster", json={"documents": [*rows, {"text": "b", "id": "A"}], "pool": True}).json
    assert [(row["id"], row["words"]) for row in pooled["documents"]] == [("A", 16_000), ("B", 32_000), ("A (2)", 1)]


@pytest.mark.parametrize(
    "options",
    [
        {"most_frequent": []},
        {"most_frequent": 0},
        {"random_samples": 2},
        {"unit": "characters", "remove_pronouns": True},
        {"ngram": 3},
        {"culling": 100},
        {"culling": [0, 100]},
        {"culling": [0, 101]},
        {"culling": []},
        {"culling": [0, 1, 2], "most_frequent": [*range(1, 35)]},
        {"sample_words": 50},
        {"words": []},
    ],
)
def test_what_cannot_be_done_is_refused(client, options):
    assert (
        client.post("/v1/cluster", json={"documents": [{"text": "a b"}, {"text": "c"}], **options}).status_code == 422
    )


def test_plots_are_coloured_by_author_and_names_stay_text():
    ids, authors = ["it's (a)", "<b>", "=c", "d_1"], ["<i>", "<i>", "B", None]
    rows = [{"id": i, "author": a, "text": t} for i, a, t in zip(ids, authors, TEXTS.values(), strict=True)]
    study = whowrote.cluster(rows, files=True)
    assert all(label in study.newick for label in ("'it''s (a)':", "'<b>':", "d_1:"))
    assert table(study, "distances.csv")[0][3] == "'=c"
    for plot in (study.plots.tree, study.plots.pca, study.plots.mds, study.plots.network):
        fills = {text.text: text.get("fill") for text in ElementTree.fromstring(plot).iter(f"{SVG}text")}
        assert [fills[name] for name in ids] == [fills[name or "No author given"] for name in authors]
        assert len({fills[name] for name in ids}) == 3


def test_a_deep_tree_is_written():
    ladder = [Fork((0, 1), 1), *(Fork((leaf, 2998 + leaf), leaf) for leaf in range(2, 3000))]
    assert newick([*map(str, range(3000))], ladder).count("(") == 2999


def test_every_way_in_gives_one_answer(client, tmp_path):
    rows, corpus = synthetic_rows(2), tmp_path / "corpus.jsonl"
    corpus.write_text("\n".join(map(json.dumps, rows)))
    options = {"distance": "eder", "most_frequent": [10, 20, 30]}
    served = client.post("/v1/cluster", json={"documents": rows, **options}).json
    arguments = ["cluster", str(corpus), "--distance", "eder", "--most-frequent", "10:30:10", "--json"]
    assert json.loads(CliRunner().invoke(main, arguments).stdout) == served
    assert whowrote.cluster(corpus, **options).model_dump() == served
    files = [(io.BytesIO(row["text"].encode()), f"{row['id']}.txt") for row in rows] + [(io.BytesIO(b"\0\1"), "x.pdf")]
    form = client.post("/v1/cluster", data={"file": files, "distance": "eder", "most_frequent": "[10,20,30]"}).json
    assert (form["distances"], len(form["skipped"])) == (served["distances"], 1)
