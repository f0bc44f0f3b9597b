"""From the hits of each page to findings: the store, severity, acceptance and changes."""
