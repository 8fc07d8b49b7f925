"""Readers that turn dumps, exports and the API into records."""
