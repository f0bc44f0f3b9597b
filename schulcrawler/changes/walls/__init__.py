"""Walls: pages, such as a maintenance notice or a login, that stand in for the site."""
