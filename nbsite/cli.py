"""The `nbsite` command, which is `manage.py` in a checkout."""

import gc
import io
import os
import sys

from django.core.management import execute_from_command_line
from django.db import Error

import classifier

_OVERVIEW = """\
文白 Wenbai. Add --help to a command for its options.

  start           run the site and a worker
  classify        judge lines, a document or a table, or filter a corpus
  proofread       mark the 白话 words in 文言 compositions
  profile         each chapter's share of 文言, or of any class
  concordance     a word in its contexts
  stylometry      where a book's style changes
  train           write a model file
  evaluate        test a model
  import_corpus   read files into a project
  spell, tag      the lab's speller and taggers
  backup, restore the whole installation
  serve, worker   the web server alone, and a worker alone
  migrate         prepare or upgrade the database

`help` also lists Django's own commands, such as changepassword and check."""


def _run_command() -> None:
    if sys.argv[1] != "classify":
        execute_from_command_line()
        return
    gc.set_threshold(100_000)  # Its many short-lived rows form no cycles.
    # Setting Django up would take longer than most inputs do.
    from classifier.management.commands.classify import Command

    Command().run_from_argv(sys.argv)


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "nbsite.settings"
    # Windows would otherwise write its local code page, which may have no Chinese.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        print(_OVERVIEW)
    elif sys.argv[1:] in (["--version"], ["version"]):
        print(classifier.__version__)
    else:
        try:
            _run_command()
        except classifier.InputError as error:
            sys.exit(str(error))
        except Error as error:
            sys.exit(
                f"The database cannot be used: {error}\nIs it running, writable, and prepared by `migrate`?"
            )


if __name__ == "__main__":
    main()
