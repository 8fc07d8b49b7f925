"""`cgef settings`."""

import json

from cgef_tui.cli.options import JsonOption
from cgef_tui.cli.output import print_json, show, table
from cgef_tui.cli.training_options import ModelOption


def settings(model: ModelOption = "full", as_json: JsonOption = False) -> None:
    """List what --set can change, with the defaults.

    `cgef info --json` has the values that a site's model was trained with.
    """
    from dataclasses import fields

    from cgef_model import make_settings

    listed = fields(make_settings(model))
    if as_json:
        print_json({each.name: {"default": each.default, "help": each.metadata["help"]} for each in listed})
        return
    rows = table("Setting", "Default", "Meaning")
    for each in listed:
        rows.add_row(each.name, json.dumps(each.default), each.metadata["help"])
    show(rows)
