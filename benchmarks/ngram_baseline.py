"""What a user would write instead: N-GrAM in scikit-learn, one vectoriser, no explanations."""

import sys

from flask import Flask, request
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

from models import corpora
from whowrote.server.master import serve
from whowrote.server.processes import use_one_heap

TRAITS = ("gender", "age", "nationality")
# A sample, whose smaller vocabulary makes the baseline faster than it would be on the whole corpora.
_DOCUMENTS_A_CORPUS = 500


def training_documents():
    return [d for name in ("blogs", "pan17-en") for d in corpora.load(name)[:_DOCUMENTS_A_CORPUS]]


def make_vectoriser():
    return make_union(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        TfidfVectorizer(analyzer="char", ngram_range=(3, 5), min_df=2, sublinear_tf=True),
    )


def create_app():
    documents, vectoriser = training_documents(), make_vectoriser()
    matrix = vectoriser.fit_transform([document.text for document in documents])
    classifiers = {}
    for trait in TRAITS:
        rows = [row for row, document in enumerate(documents) if trait in document.keys]
        classifiers[trait] = LinearSVC().fit(matrix[rows], [documents[row].keys[trait] for row in rows])
        # Otherwise every prediction copies the transposed weights, and the baseline looks needlessly slow.
        classifiers[trait].coef_ = classifiers[trait].coef_.copy(order="F")
    app = Flask(__name__)

    @app.post("/v1/profile")
    def profile():
        vector = vectoriser.transform([request.get_json()["text"]])
        return {trait: str(classifier.predict(vector)[0]) for trait, classifier in classifiers.items()}

    @app.post("/v1/profile/batch")
    def profile_batch():
        documents = request.get_json()["documents"]
        matrix = vectoriser.transform([document["text"] for document in documents])
        labels = {trait: classifier.predict(matrix).tolist() for trait, classifier in classifiers.items()}
        return {"results": [{"id": d["id"]} | {t: labels[t][n] for t in TRAITS} for n, d in enumerate(documents)]}

    @app.get("/health/ready")
    def ready():
        return {}

    return app


if __name__ == "__main__":
    use_one_heap()
    serve(create_app(), sys.argv[1], workers=1)
