"""Finds the headings of a book's chapters. docs/studies.md outlines the rules."""

from classifier.structure.headings.finder import find_headings
from classifier.structure.headings.heading import Heading
from classifier.structure.headings.lines import BookLines, heading_text
from classifier.structure.headings.shapes import numbered_heading

__all__ = ["BookLines", "Heading", "find_headings", "heading_text", "numbered_heading"]
