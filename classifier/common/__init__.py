"""What every layer uses: errors, limits, and helpers for long streams."""
