"""Readers for documents, tables, cards and images. Callers use `signatures` and `worker`; the rest runs in the worker."""
