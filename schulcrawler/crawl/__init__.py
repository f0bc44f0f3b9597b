"""From a start URL to items: everything that speaks to the site."""
