"""Everything that is written to disk or opened again: saved experiments, predictions, reports and exports."""
