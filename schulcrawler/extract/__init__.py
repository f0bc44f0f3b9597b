"""The finders on the user's own text and files."""
