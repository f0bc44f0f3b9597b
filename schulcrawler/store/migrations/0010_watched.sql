-- The watch list of the latest audit.
CREATE TABLE watched (
    given TEXT NOT NULL,
    surname TEXT NOT NULL
);
