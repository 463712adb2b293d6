import pytest

from tests.verification.writers import documents
from whowrote.analysis.verification.fitting.training import train_verifier
from whowrote.learning.recipe import Recipe


@pytest.fixture(scope="session")
def verifier():
    """From the fewest writers that are allowed."""
    return train_verifier(Recipe(task="verification"), documents(5), "the club")
