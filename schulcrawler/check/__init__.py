"""Whether one of the user's own files may be published."""
