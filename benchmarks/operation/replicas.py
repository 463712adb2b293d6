"""Two replicas answer alike: `uv run python -m benchmarks.operation.replicas`."""

import json

from benchmarks.operation.cluster import STORAGES, running_cluster, train
from benchmarks.operation.load import Verdict, text_of
from tests.jobs.watching import accepted, finished
from tests.operation.watching import metrics_of
from tests.samples import synthetic_rows

TEXTS = 100


def compare(storage, first, second, verdict):
    version = train(first, second)
    documents = [{"id": row["id"], "text": row["text"]} for row in synthetic_rows(50, seed=1)]

    def predict(api, **options):
        return api.post("/v1/models/trio/predict", json={"documents": documents, **options}).json()["results"]

    theirs = predict(second, cache=False)
    same = sum(a == b and a["model"]["version"] == version for a, b in zip(predict(first), theirs, strict=True))
    labelled = sum(answer["status"] == "ok" for answer in theirs)
    verdict.check(
        same == len(documents) and labelled > same / 2,
        f"{storage}: a model trained through one replica: {same} of {len(documents)} answers alike ({labelled} labels)",
    )

    def profile(api, seed):
        return api.post("/v1/profile", json={"text": text_of(300, seed)}).raise_for_status().content

    same = sum(profile(first, seed) == profile(second, seed) for seed in range(TEXTS))
    counts = metrics_of(second)
    hits, misses = (counts["whowrote_cache_lookups_total", result] for result in ("hit", "miss"))
    verdict.check(
        same == TEXTS and hits > 9 * misses,
        f"{storage}: {same} of {TEXTS} profiles alike; the second replica had {hits:.0f} hits and {misses:.0f} misses",
    )

    order = {"documents": documents * 10, "model": "trio", "top_features": 10}
    location = accepted(second.post("/v1/jobs/score", json=order))
    finished(first, location)
    lines = [json.loads(line) for line in first.get(f"{location}/result").text.splitlines()]
    verdict.check(lines == theirs * 10, f"{storage}: the workers' {len(lines)} answers against the replicas'")


def main():
    verdict = Verdict()
    for storage in STORAGES:
        with running_cluster(storage, web_workers=1) as cluster:
            compare(storage, *cluster.apis, verdict)
    verdict.exit()


if __name__ == "__main__":
    main()
