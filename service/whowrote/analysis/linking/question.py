"""The options of a linking."""

from collections.abc import Callable

from whowrote.analysis.linking.answer import Linking
from whowrote.analysis.question import Options
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.question import Reference
from whowrote.errors import InvalidInputError, LimitError
from whowrote.learning.progress import Progress, silent

MOST_ACCOUNTS = 30_000


def check_accounts(accounts: int) -> None:
    if accounts < 2:
        raise InvalidInputError("Linking needs two accounts or more.", "accounts")
    if accounts > MOST_ACCOUNTS:
        raise LimitError(f"There are {accounts:,} accounts, and the limit is {MOST_ACCOUNTS:,}.", "accounts")


class LinkQuestion(Options):
    def answerer(self, registry: Registry, progress: Progress = silent) -> Callable[[Reference], Linking]:
        def answer(accounts: Reference) -> Linking:
            check_accounts(len(accounts))
            from whowrote.analysis.linking.linker import link  # scipy and scikit-learn are slow to import.

            return link(registry, accounts, progress)

        return answer
