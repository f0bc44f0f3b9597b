"""From hits to findings: severity, acceptance and masking."""
