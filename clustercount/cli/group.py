"""The click group, and the one place where errors become exit statuses."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module

import click

from clustercount import __version__
from clustercount.api.workers import watching
from clustercount.cli import status
from clustercount.cli.output import tell, tell_notes
from clustercount.cli.progress import progress, showing_progress
from clustercount.errors import ClusterCountError, InputError, Mismatch, WorkerError
from clustercount.results.events import Event, Remark

NAME = "clustercount"
HELP = """Count the solution clusters of CNF formulas and finite CSPs, exactly.

Two solutions are adjacent when they differ in one variable. A cluster is a connected component.
"""
EPILOG = """Exit status: 0 answered, 1 a check failed, 2 bad input or usage, 3 no answer, 130
interrupted. `clustercount COMMAND --help` describes a command."""


class LazyGroup(click.Group):
    def __init__(self, table: Mapping[str, tuple[str, str]]) -> None:
        settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
        super().__init__(NAME, help=HELP, epilog=EPILOG, context_settings=settings)
        self.table = table
        click.version_option(__version__, message="%(prog)s %(version)s")(self)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.table)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.table:
            return None
        module, _, name = self.table[cmd_name][0].partition(":")
        command: click.Command = getattr(import_module(f"clustercount.cli.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in self.table.items()])


def explain(error: BaseException) -> int:
    """Say in one line what went wrong, and return the exit status for it."""
    if isinstance(error, KeyboardInterrupt):
        message, code = "interrupted", status.INTERRUPTED
    elif isinstance(error, MemoryError):
        message, code = "out of memory", status.NO_ANSWER
    elif isinstance(error, BrokenPipeError):
        message, code = "the output was closed before all was written", status.BAD_INPUT
    elif isinstance(error, OSError):
        place = error.filename or "cannot write the output"
        message, code = f"{place}: {error.strerror or error}", status.BAD_INPUT
    elif isinstance(error, Mismatch):
        message, code = str(error), status.CHECK_FAILED
    else:
        message = str(error)
        code = status.BAD_INPUT if isinstance(error, InputError) else status.NO_ANSWER
    with suppress(OSError):
        if isinstance(error, WorkerError) and os.environ.get("CLUSTERCOUNT_TRACEBACK"):
            sys.stderr.write(error.trace)
        tell(f"{NAME}: {message}")
    return code


def hear(event: Event) -> None:
    if isinstance(event, Remark):
        tell_notes([event.text])
    progress.hear(event)


def run(table: Mapping[str, tuple[str, str]], arguments: list[str]) -> int:
    group = LazyGroup(table)
    if "_CLUSTERCOUNT_COMPLETE" in os.environ:
        group.main(arguments, NAME)
    try:
        with showing_progress(), watching(hear), group.make_context(NAME, arguments) as context:
            code = group.invoke(context)
        sys.stdout.flush()
        return code or status.ANSWERED
    except click.exceptions.Exit as leaving:
        return leaving.exit_code
    except click.ClickException as error:
        error.show()
        return status.BAD_INPUT
    except (ClusterCountError, KeyboardInterrupt, MemoryError, OSError) as error:
        try:
            sys.stdout.flush()
        except OSError:  # or Python would try again as it exits, and print a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return explain(error)
