"""Measuring suggestions against what really happened."""
