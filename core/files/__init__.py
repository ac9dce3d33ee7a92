"""What is written and opened again: the saved file, predictions, the report and lessons."""
