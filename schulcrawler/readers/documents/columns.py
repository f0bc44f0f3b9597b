"""The names of a sheet's columns."""


def column_letters(column: int) -> str:
    """Return "A" for 0, and "AA" for 26."""
    rest, letter = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + letter)
