"""Child processes that read and find on further cores, and under caps."""
