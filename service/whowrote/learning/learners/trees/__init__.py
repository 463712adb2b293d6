"""Tree learners on dense tables, and the one shape in which all of them are stored and served."""
