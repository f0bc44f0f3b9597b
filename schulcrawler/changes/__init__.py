"""Compares an audit with the last one: what is new, known, fixed or not rechecked."""
