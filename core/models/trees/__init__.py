"""The decision tree, the random forest and gradient boosting. All of them predict through `Nodes`."""
