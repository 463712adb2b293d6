#!/usr/bin/env python3
"""A Cortex analyzer that asks a whowrote service to profile the writer of an observable."""

import json
from pathlib import Path
from typing import Any

import requests
from cortexutils.analyzer import Analyzer


class WhowroteAnalyzer(Analyzer):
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
        predictions = raw["result"]["predictions"]
        tags = [self.build_taxonomy("info", "whowrote", trait, _tag(found)) for trait, found in predictions.items()]
        return {"taxonomies": tags}

    def artifacts(self, raw: dict[str, Any]) -> list[Any]:
        """The record's hashes are no indicators."""
        return []


def _tag(prediction: dict[str, Any]) -> str:
    if (label := prediction["label"]) is None:
        return f"no answer ({prediction['reason']})"
    chance = prediction["probabilities"][label] * (1 - (prediction["none_probability"] or 0))
    return f"{label} ({'over 99%' if chance > 0.99 else f'{chance:.0%}'})"


if __name__ == "__main__":
    WhowroteAnalyzer().run()
