"""From corrections to edits of the user's files."""
