"""The lab: tables, spelling and tagging, on the engine's counting and smoothing. See docs/lab.md."""
