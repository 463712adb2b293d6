"""The features behind a profile or an attribution, as lines."""

from collections.abc import Iterator, Sequence

from whowrote.analysis.answers import Feature
from whowrote.evidence import wording


def feature_line(feature: Feature) -> str:
    return f"{feature.contribution:+.3f}{'†' if feature.kind == 'topic' else ' '} {wording.feature_name(feature)}"


def topic_legend(features: Sequence[Feature]) -> Iterator[str]:
    if any(feature.kind == "topic" for feature in features):
        yield f"† A topic feature {wording.TOPIC}.\n"
