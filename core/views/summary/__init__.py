"""A model in sentences and pictures for a manager, as data. The Summary page and the report both show it."""
