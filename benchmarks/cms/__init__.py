"""A school on a real WordPress and on a real DokuWiki, from Debian's packages. The tests use them too."""
