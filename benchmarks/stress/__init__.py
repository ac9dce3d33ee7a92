"""A seeded random user who drives the real window, and the checks that run beside it."""
