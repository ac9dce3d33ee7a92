"""Exercises: posing one, marking an answer, and making up practice problems."""
