"""Reruns the five papers, or those named: `uv run python -m benchmarks.papers [NAME...]`."""

import sys

from benchmarks.papers import dickens, emails, novels, style_content, stylometry

PAPERS = {m.__name__.rpartition(".")[2]: m for m in (dickens, emails, stylometry, novels, style_content)}

for name in sys.argv[1:] or PAPERS:
    print(f"## {name}\n\n{PAPERS[name].report()}\n", flush=True)
