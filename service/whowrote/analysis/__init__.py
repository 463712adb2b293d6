"""What users ask for: predictions, profiles, evaluations and model descriptions."""
