"""Reading documents, corpora and recipes."""
