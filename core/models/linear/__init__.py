"""Linear models, whose score is a dot product: the perceptron, the bandit and logistic regression."""
