"""What reads a request: the objects that its user may reach, and its uploaded files."""
