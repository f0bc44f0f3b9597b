"""What a response says about the site: its links, its platform, the pages that it repeats."""
