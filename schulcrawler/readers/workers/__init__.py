"""Child processes that read documents and pictures under caps."""
