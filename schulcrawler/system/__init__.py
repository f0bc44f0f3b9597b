"""What any program needs of the system: exit statuses, private files, child processes and the terminal."""
