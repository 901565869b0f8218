"""Finding works and authors that nobody has cited yet."""
