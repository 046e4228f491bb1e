"""The `dotlab` command.

Each module here that defines `COMMANDS` adds them. They import their work inside the command, so
that `--help` stays quick.
"""

import pkgutil
from importlib import import_module
from typing import Any

import click

NEEDS_UNIX = (
    "dotlab's server and stored studies need a Unix system. "
    "On Windows, run `wsl --install` and install dotlab inside WSL."
)


class _Dotlab(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except ModuleNotFoundError as error:
            if error.name != "fcntl":
                raise
            raise click.ClickException(NEEDS_UNIX) from error
        except (ValueError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Dotlab, name="dotlab")
@click.version_option(package_name="dotlab")
def main() -> None:
    """Run perceptual grouping studies, and compare people with models."""


for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    for _command in getattr(import_module(_module.name), "COMMANDS", ()):
        main.add_command(_command)
