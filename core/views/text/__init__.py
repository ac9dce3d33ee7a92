"""A text’s verdict, word by word: what each adds, what would flip it, and what a threshold costs."""
