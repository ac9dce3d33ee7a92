"""Type inference: turns a grid of raw cells into typed columns, texts, pictures and labels."""
