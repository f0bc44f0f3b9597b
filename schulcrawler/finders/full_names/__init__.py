"""Finds the names of known people in text: for the watch list, and for a search by person."""
