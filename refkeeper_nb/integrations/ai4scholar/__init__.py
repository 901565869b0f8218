"""ai4scholar.net, a paid service."""
