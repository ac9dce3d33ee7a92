"""Generative models: Naive Bayes and the Bayesian network."""
