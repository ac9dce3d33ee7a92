"""The support vector machine. `svm.py` has the lecture's rule and the models; the rest are their solvers."""
