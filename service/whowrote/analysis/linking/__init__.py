"""Which of many accounts are probably one writer."""
