"""Downloader middlewares, one for each concern. `settings.py` gives their order."""
