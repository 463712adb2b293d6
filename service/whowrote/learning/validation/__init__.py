"""How a recipe does on documents that its fit never saw."""
