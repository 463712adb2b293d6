"""Answers as evidence: a record of how one was reached, the report and bundle made from it, and its replay."""
