"""Thin Typer commands. Each imports its work late, so that the others start quickly."""
