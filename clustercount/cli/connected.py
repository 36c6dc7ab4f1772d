"""`clustercount connected`."""

from typing import Any

import click

from clustercount.api.connected import connected as find_connectivity
from clustercount.api.naming import assignment_json
from clustercount.cli.instance import file_argument, one_instance, opened
from clustercount.cli.output import say

VERDICTS = {
    None: "There is no solution.",
    True: "Connected: all solutions form one cluster.",
    False: "Not connected: these two solutions are in different clusters.",
}


@click.command()
@file_argument
@one_instance
def connected(**given: Any) -> None:
    """Do the solutions of FILE form one cluster? If not, show two that are apart.

    This stops as soon as it knows, which is often long before a count would end.
    """
    with opened(["connected", "witnesses"], **given) as instance:
        result = find_connectivity(instance.problem, **instance.settings)
    witnesses = result.witnesses or ()
    if instance.as_json:
        listed = list(map(assignment_json, witnesses)) or None
        instance.print_json(connected=result.connected, witnesses=listed)
    else:
        say(instance.heading, f"  {VERDICTS[result.connected]}")
        say(*(f"  {' '.join(instance.spelled(witness))}" for witness in witnesses))
