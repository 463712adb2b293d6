"""The layouts of the PAN shared tasks."""
