"""The formats of Office 97 to 2003, and RTF."""
