"""Hands rows out to people one at a time: in the labelling queue, disagreements, reviews and samples."""
