"""`python -m cgef_tui` is `cgef`."""

from cgef_tui.cli.main import run

run()
