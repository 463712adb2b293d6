"""The package's licence field and the README against the bundled models' cards."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_non_commercial_model_is_declared():
    manifests = (ROOT / "models/registry").glob("*/*/manifest.json")
    restricted = {path.parts[-3] for path in manifests if "non-commercial" in path.read_text("utf-8")}
    statement = (ROOT / "README.md").read_text("utf-8").partition("## Terms")[2].split("**")[1]
    named = "|".join(name.replace("*", ".+") for name in re.findall("`(.+?)`", statement))
    assert restricted == {path.name for path in (ROOT / "models/registry").iterdir() if re.fullmatch(named, path.name)}
    licence = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["license"]
    assert "LicenseRef-Non-Commercial-Research" in licence.split(" AND ")
