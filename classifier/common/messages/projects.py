"""Messages about projects, their corpora, and the site itself."""

from classifier.common.messages.template import Template, gettext_noop


class ProjectMessage(Template):
    ALREADY_A_MEMBER = gettext_noop("You are already a member, and this link would not raise your role.")
    BARRED_FROM_LINK = gettext_noop(
        "You left this project, were removed or had your role lowered after this link was made. Ask an "
        "owner for a new one."
    )
    LINK_EXPIRED = gettext_noop("This link has expired or been used up. Ask for a new one.")
    NO_LONGER_A_MEMBER = gettext_noop("That person is no longer a member.")
    NEEDS_AN_OWNER = gettext_noop("A project needs an owner. Make someone else an owner first.")


class CorpusMessage(Template):
    DELETED = gettext_noop("Someone has just deleted this corpus. Nothing was saved.")
    NEEDS_SINGLE_LABEL_CORPUS = gettext_noop(
        "This needs a corpus with one label a row, and “%(corpus)s” is a multi-label corpus."
    )
    NO_MULTI_LABEL_REVIEWS = gettext_noop(
        "Label reviews are for corpora with one label a row. A report on this corpus lists the rows that "
        "are wrong for each label."
    )
    KIND_CHANGED = gettext_noop(
        "Someone has just changed how many labels a row of this corpus may have. Add the rows again."
    )
    NEEDS_ONE_LABEL = gettext_noop(
        "These files are read with several labels a row, and “%(corpus)s” has one label a row. Import them "
        "into a new corpus, or first choose “Allow several labels a row” on its page."
    )
    NEEDS_LABEL_SETS = gettext_noop(
        "These files are read with one label a row, and “%(corpus)s” is a multi-label corpus. Read them as "
        "multi-label, or import them into a new corpus."
    )
    NO_SUCH_LABEL = gettext_noop("The corpus no longer has that label. Nothing was changed: look again.")
    FORMER_NAME = gettext_noop(
        "The label “%(old)s” was renamed or merged, so rows with that label get “%(new)s”."
    )
    TOO_MANY_COLUMNS = gettext_noop("A corpus keeps at most %(limit)s columns.")
    MODEL_LABEL_IN_TEST = gettext_noop("A model gave this label, so the row cannot be a test row.")
    ROWS_CHANGED_MEANWHILE = gettext_noop(
        "Someone else changed or deleted one of these rows just now. Nothing was changed: look again."
    )
    WORD_TOO_LONG = gettext_noop("“%(start)s…” is over %(limit)s characters long. Put one word on each line.")
    WORD_LIST_TOO_LONG = gettext_noop("A word list holds at most %(limit)s characters.")
    WORD_LIST_CHANGED_MEANWHILE = gettext_noop(
        "Someone else changed this list meanwhile, so your changes are not saved yet."
    )
    WORD_LIST_DELETED = gettext_noop("Someone has just deleted this word list.")
    IMPORT_INTERRUPTED = gettext_noop("The import was interrupted, so nothing of it was kept. Run it again.")
    IMPORT_OPTIONS_CHANGED = gettext_noop("Someone else has changed how these files are read. Look again.")
    SAME_WORK = gettext_noop(
        "The project already has these works: %(works)s. Add --same-work replace to replace them, or "
        "--same-work keep to keep both."
    )
    WORKS_CHANGED = gettext_noop(
        "These works have changed since you saw them, so nothing was imported: %(works)s. Look again."
    )
    IMPORT_NOT_READ = gettext_noop("The files must be read without error before they can be imported.")
    IMPORT_UNDER_WAY = gettext_noop("This import is already under way or finished.")
    NO_LABELS = gettext_noop(
        "No row has a label. Put a label, a tab and the text on each line, or give one file of lines for "
        "each class."
    )
    ONLY_MODEL_LABELS = gettext_noop(
        "A model gave all %(count)s labels in these files. Only rows that a person labelled can train a "
        "model."
    )
    NO_ROW_READ = gettext_noop("No row could be read. %(remark)s")
    # Nothing raises this any more, but stored jobs have it.
    NO_ROWS = gettext_noop("The files hold no rows to import.")


class SiteMessage(Template):
    JOB_INPUT_GONE = gettext_noop(
        "A corpus, model or word list that this job needs is not in the project, or has been deleted."
    )
    FILE_IS_BUSY = gettext_noop("A job is already working on this file. Wait for it, or cancel it.")
    NOT_A_BACKUP = gettext_noop("%(file)s is not a Wenbai backup, or is damaged.")
    NO_ROOM = gettext_noop(
        "The server's disk is full or read-only, so this was not stored. What was stored before is "
        "unharmed. Ask the administrator to make room, and try again."
    )
    LATER_RELEASE = gettext_noop("This data is from a later Wenbai. Upgrade Wenbai to open it.")
    WORKER_KEEPS_DYING = gettext_noop(
        "The worker stopped each time that it ran this job. It may need more memory."
    )
    JOB_REPLACED = gettext_noop("A later job has taken this one's place, so it cannot be run again.")
    UNEXPECTED = gettext_noop("Something unexpected went wrong. Try again; the server's log has the details.")
    NO_MEMORY = gettext_noop("The worker ran out of memory. Try fewer rows, or the fast preset.")
    WAITS_FOR_OWN_JOB = gettext_noop("It waits for “%(title)s” in this project. Jobs ahead of it: %(count)s.")
    WAITS_FOR_OTHER_PROJECT = gettext_noop(
        "It waits for another project's job. Projects take turns. Jobs ahead of it: %(count)s."
    )
