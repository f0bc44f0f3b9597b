"""What the user asks for: the options, the config file, and the scope of a site."""
