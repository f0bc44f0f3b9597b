"""Which URL is requested next."""
