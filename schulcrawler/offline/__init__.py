"""`schulcrawler extract`: the readers and finders on files that the user already has, with no network."""
