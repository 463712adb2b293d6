"""Measurements that need the corpora and several minutes. CI runs none of them."""
