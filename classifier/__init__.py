"""Wenbai: text classification that shows its reasons."""
