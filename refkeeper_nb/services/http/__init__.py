"""The HTTP client, with its pacing, batching and cache."""
