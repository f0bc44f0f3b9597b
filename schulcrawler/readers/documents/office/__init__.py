"""Zipped office files: Office Open XML and OpenDocument."""
