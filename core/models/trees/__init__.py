"""Decision trees, alone and in numbers. Whatever grew a tree, it predicts and shows itself as `Nodes`."""
