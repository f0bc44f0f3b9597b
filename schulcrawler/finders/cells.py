"""Tells the cells of one row by their locations, since a reader makes a segment of each."""

from string import ascii_uppercase, digits


def row_of_cell(location: str) -> tuple[str, str] | None:
    """Return the sheet and the row of a location such as "Eltern!B12". None if it is no cell."""
    column = location.rstrip(digits)
    sheet = column.rstrip(ascii_uppercase)
    is_cell = len(sheet) < len(column) < len(location) and (not sheet or sheet.endswith(("!", ", ")))
    return (sheet, location[len(column) :]) if is_cell else None
