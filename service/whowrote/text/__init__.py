"""A text and its lazy views: normal form with offsets, tokens, segments and language."""
