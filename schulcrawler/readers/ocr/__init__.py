"""Text in pictures. `pictures` and `extra` serve the caller's process; the rest is loaded only by the OCR worker."""
