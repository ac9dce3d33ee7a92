"""The typing step: from a grid of cells to number and category columns, texts, pictures and labels."""
