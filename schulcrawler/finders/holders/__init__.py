"""Tells whose contact it is: a private person's, somebody's at work, or an office's."""
