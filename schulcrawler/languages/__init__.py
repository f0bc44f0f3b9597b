"""Every sentence that a user reads, in a folder for each language."""
