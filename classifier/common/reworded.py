"""Activity entries and job errors are stored as English templates, and translated when they are shown.

So when one is reworded, what earlier releases stored goes here, with today's wording and the same places.
"""

_FASTTEXT_CAVEAT = (
    "fastText lines keep no other columns or line breaks, and spaces in labels become underscores. "
    "Model-labelled rows are written without their labels. Picked rows keep their labels but lose their "
    "mark, so do not test a model on this file."
)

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
    "%(file)s, line %(line)s: this is not valid %(encoding)s text. "
    "Name the file's encoding, or save it as UTF-8.": (
        "%(file)s, line %(line)s: this is not valid %(encoding)s text. "
        "Name another encoding, or choose to mark the bad bytes and go on."
    ),
    "No column looks like labels, so only the column “%(column)s” was read.": (
        "No column looks like labels, so the texts in “%(column)s” are unlabelled."
    ),
    "The file seems to describe the data. To read it, give it alone.": (
        "The file seems to describe the data, as a list of classes does. To read it, give it alone."
    ),
    "The line holds bytes that are not text. Name the encoding, or save it as UTF-8.": (
        "The line holds bytes that are not text. Name the encoding, such as gb18030 or big5."
    ),
    "fastText lines keep no titles, sources or line breaks, and spaces in labels become underscores.": (
        _FASTTEXT_CAVEAT
    ),
    "fastText lines keep no other columns or line breaks, and spaces in labels become underscores.": (
        _FASTTEXT_CAVEAT
    ),
    "“%(separator)s” cannot separate columns. Give one character, or the word tab.": (
        "“%(separator)s” cannot separate columns. Give what stands between them, or the word tab."
    ),
}
