"""The mathematics: text → normalise → features → class scores → calibration → decision rule."""
