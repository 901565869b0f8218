"""From the evidence to a status, corrections and warnings. Pure."""
