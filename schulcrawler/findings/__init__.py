"""From hits to findings: severity, acceptance, changes, masking and search."""
