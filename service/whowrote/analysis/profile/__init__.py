"""Which label of each trait fits a text's writer."""
