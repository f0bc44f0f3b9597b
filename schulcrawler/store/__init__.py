"""The store of one site: an SQLite file, and all the SQL that speaks to it."""
