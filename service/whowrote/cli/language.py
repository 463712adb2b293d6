"""The option that states a text's language."""

import re

import click


def _code(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    if given is not None and not re.fullmatch("[a-z]{2,3}", given := given.lower()):
        raise click.BadParameter("Give an ISO 639 code with no region, such as en or es.")
    return given


language_option = click.option("--language", metavar="CODE", callback=_code, help="ISO 639. Detected by default.")
