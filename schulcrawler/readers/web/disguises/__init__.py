"""One module for each disguise, with its `EXAMPLES`: markup, and the one address that it exposes.

Most modules offer decoders, which are listed in `registry`. The others serve the reader that meets their disguise.
"""
