"""Reads HTML pages, the scripts, data, style sheets, SVG and feeds that go with them, and response headers."""
