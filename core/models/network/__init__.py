"""The neural network. `backpropagation.py` has the lecture's rule, and `network.py` the model."""
