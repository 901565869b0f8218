"""One reference line, in any style."""
