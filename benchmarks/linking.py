"""Linking on writers whom the verifier never met: `uv run python -m benchmarks.linking [--accounts 20000]`."""

import random
import resource
import time
from pathlib import Path
from statistics import fmean

import click

from benchmarks.papers.common import table
from benchmarks.verification import grouped
from models.corpora import fifth, load
from whowrote.analysis.linking.question import LinkQuestion
from whowrote.analysis.registry import Registry

WRITERS, TEXTS, CASES = 50, 4, 4


def split_writers(link, corpus, fifths):
    """Each writer is two accounts, from different threads."""
    rng, best, mixed = random.Random(0), [], []
    writers = grouped([d for d in load(corpus) if fifth(d.author) in fifths])
    writers = [threads for own in writers if len(threads := grouped(own, thread_of)) >= 2 * TEXTS]
    for _ in range(CASES):
        accounts = {}
        for number, threads in enumerate(rng.sample(writers, min(WRITERS, len(writers)))):
            texts = [(thread[0].text, None) for thread in rng.sample(threads, 2 * TEXTS)]
            accounts |= {f"{number} a": texts[:TEXTS], f"{number} b": texts[TEXTS:]}
        found = link(accounts)
        first = {name: pair.accounts for pair in reversed(found.pairs) for name in pair.accounts}
        best += [name in first and is_one_writer(first[name]) for name in accounts]
        mixed += [not is_one_writer(group) for group in found.groups]
    return [corpus, len(accounts) // 2, fmean(best), len(mixed) / CASES, fmean(mixed or [0])]


def thread_of(document):
    return document.keys.get("thread", document.id)


def is_one_writer(names):
    return len({name.split()[0] for name in names}) == 1


def scale(link, size):
    """Accounts of four texts of 75 words, cut from blogs."""
    accounts = {}
    for document in load("blogs"):
        words = document.text.split(" ")
        for start in range(0, min(len(words) - 300, 900), 300):
            accounts[f"{document.id} {start}"] = [
                (" ".join(words[n : n + 75]), None) for n in range(start, start + 300, 75)
            ]
        if len(accounts) >= size:
            break
    started = time.process_time()
    found = link(accounts)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{found.compared:,} accounts: {time.process_time() - started:.0f} CPU s, {gigabytes:.1f} GB at most")


@click.command()
@click.option("--models", type=click.Path(path_type=Path), default=Path(__file__).parents[1] / "models" / "registry")
@click.option("--accounts", type=int, help="Time this many instead.")
def main(models, accounts):
    link = LinkQuestion().answerer(Registry(own=models / "none", bundled=models))
    if accounts:
        scale(link, accounts)
    else:
        # The test's fifth is too small alone. Linking calibrates itself, so the next one is nearly as new.
        rows = [split_writers(link, corpus, (0, 1)) for corpus in ("blogs-authors", "enron-en")]
        print(table(["Corpus", "Writers", "Twin is the best pair", "Groups a case", "Groups that mix writers"], rows))


if __name__ == "__main__":
    main()
