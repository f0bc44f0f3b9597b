"""From findings to files and to the terminal."""
