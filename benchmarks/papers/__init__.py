"""The five source papers, rerun through the public Python API."""
