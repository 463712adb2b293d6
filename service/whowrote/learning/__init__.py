"""From a recipe and a corpus to a calibrated, validated model.

Serving imports only the modules that apply a model. Those that fit one import scipy and scikit-learn.
"""
