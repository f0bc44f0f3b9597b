"""Postal addresses in Germany, Austria and Switzerland."""
