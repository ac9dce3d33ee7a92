"""The support vector machine. `svm.py` has the lecture's rule, and a file follows for each kernel."""
