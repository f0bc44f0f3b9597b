"""Readers for documents, tables, cards and images. They run in the document workers."""
