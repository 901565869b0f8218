"""Outside services: one HTTP client, and one module per service.

A service returns records, returns nothing, or fails with a `ServiceError`: an outage never looks like absence.
"""
