"""The structure of plain text: a book's headings, and lines that were wrapped at a fixed width."""
