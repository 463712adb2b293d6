"""Words as the literary form spells them."""

_UNACCENTED = str.maketrans("áéíóúàèìòù", "aeiouaeiou")


def without_accents(lower_case: str) -> str:
    return lower_case.translate(_UNACCENTED)
