"""Finds a person or a contact in the stores of audited sites."""
