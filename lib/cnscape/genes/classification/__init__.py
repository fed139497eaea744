"""Telling two groups apart."""
