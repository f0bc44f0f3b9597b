"""Text in pictures. `client`, `merging` and `extra` serve the caller; only the OCR worker loads the rest."""
