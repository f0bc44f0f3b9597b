"""The local review page: its server, screens, templates and scripts."""
