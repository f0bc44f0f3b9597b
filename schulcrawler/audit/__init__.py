"""One audit from its start to its reports."""
