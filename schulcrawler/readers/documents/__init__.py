"""Readers for documents, tables, cards and images. They run in the subprocess that `worker` starts."""
