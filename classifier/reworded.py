"""Activity entries and job errors are stored as English templates, and translated when they are shown.

So when one is reworded, what earlier releases stored goes here, with today's wording and the same places.
"""

REWORDED = {
    "moved rows of “%(corpus)s” to training (%(count)s)": (
        "moved rows of “%(corpus)s” to the training set (%(count)s)"
    ),
    "moved rows of “%(corpus)s” to test (%(count)s)": (
        "moved rows of “%(corpus)s” to the test set (%(count)s)"
    ),
    "Runs of words need words that do not overlap: use precise mode, or alphabetic words.": (
        "Word n-grams need words that do not overlap: use precise mode, or alphabetic words."
    ),
}
