"""Works out from observations what has happened on the board."""
