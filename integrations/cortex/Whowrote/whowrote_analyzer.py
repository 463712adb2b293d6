#!/usr/bin/env python3
"""A Cortex analyzer that asks a whowrote service to profile the writer of an observable."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import requests
from cortexutils.analyzer import Analyzer


class WhowroteAnalyzer(Analyzer):
    def get_param(self, name: str, default: Any = None, message: str | None = None) -> Any:
        """Cortex passes null checks for an analyzer enabled through its API, which cortexutils would take for off."""
        if name in ("config.check_tlp", "config.check_pap"):
            return super().get_param(name) is not False
        return super().get_param(name, default, message)

    def run(self) -> None:
        url = self.get_param("config.url") or self.error("Set `url` to the address of your whowrote service.")
        key = self.get_param("config.key")
        try:
            response = requests.post(
                f"{url.rstrip('/')}/v1/profile",
                headers={"Authorization": f"Bearer {key.strip()}".encode()} if key else {},
                timeout=self.get_param("config.timeout_seconds", 120),
                # A redirect would send the text somewhere that nobody configured.
                allow_redirects=False,
                **self._body(),
            )
        except requests.RequestException as error:
            # Its message can quote the key.
            self.error(f"The whowrote service cannot be reached ({type(error).__name__}). Check `url`.")
        media_type = response.headers.get("Content-Type")
        if media_type == "application/problem+json":
            self.error(f"whowrote answered {response.status_code}: {response.json()['detail']}")
        if media_type != "application/vnd.whowrote.record+json":
            self.error(f"The answer (status {response.status_code}) is not a whowrote service's. Check `url`.")
        self.report(response.json(), ensure_ascii=True)

    def _body(self) -> dict[str, Any]:
        model = self.get_param("config.author_model")
        options = {"evidence": "record", "cache": False, "models": {"author": model} if model else {}}
        if self.data_type == "other":
            return {"json": options | {"text": self.get_data()}}
        if self.data_type != "file":
            self.notSupported()
        path = self.get_param("file") or self.error("The observable's file is missing.")
        fields = {name: value if isinstance(value, str) else json.dumps(value) for name, value in options.items()}
        return {"data": fields, "files": {"file": (self.get_data(), Path(path).read_bytes())}}

    def summary(self, raw: dict[str, Any]) -> dict[str, Any]:
        """Always at the level `info`: a profile does not make an observable malicious or safe."""
        return {"taxonomies": [self.build_taxonomy("info", "whowrote", *tag) for tag in _tags(raw["result"])]}

    def artifacts(self, raw: dict[str, Any]) -> list[Any]:
        """The record's hashes are no indicators."""
        return []


def _tags(profile: dict[str, Any]) -> Iterator[tuple[str, str]]:
    predictions = profile["predictions"]
    for trait, found in predictions.items():
        yield trait, _answer(found)
        if found["label"] and (tested := found["validation"]):
            right, baseline = _percent(tested["accuracy"]), _percent(tested["baseline"])
            yield f"{trait}_accuracy", f"{right} in tests ({baseline} by always giving one label)"
    if profile["genre"]:
        yield "genre", profile["genre"]
    if profile["machine_written"] is not None:
        yield "machine_written", "probably" if profile["machine_written"] else "no sign, which proves nothing"
    for warning in dict.fromkeys(warning for found in predictions.values() for warning in found["warnings"]):
        traits = [trait for trait, found in predictions.items() if warning in found["warnings"]]
        yield "warning", warning if len(traits) == len(predictions) else f"{', '.join(traits)}: {warning}"


def _answer(prediction: dict[str, Any]) -> str:
    if prediction["reason"] == "other_nationality":
        none = prediction["none_probability"]
        return "no country stands out" if none < 0.5 else f"another country or first language ({_percent(none)})"
    if (label := prediction["label"]) is None:
        return f"no answer ({prediction['reason']})"
    chance = prediction["probabilities"][label] * (1 - (prediction["none_probability"] or 0))
    return f"{label} ({_percent(chance)})"


def _percent(share: float) -> str:
    return "over 99%" if share > 0.99 else f"{share:.0%}"


if __name__ == "__main__":
    WhowroteAnalyzer().run()
