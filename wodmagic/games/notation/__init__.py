"""Ordinary dice notation."""
