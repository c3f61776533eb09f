"""`mosaic finiteness`."""

import typer

from mosaic.cli.sheets import add_sheet_commands

app = typer.Typer(
    name="finiteness", help="Check the coding of finiteness by hand.", no_args_is_help=True
)
add_sheet_commands(app, "finiteness")
