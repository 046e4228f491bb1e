"""`dotlab simulate`."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import click


@click.command()
@click.argument("link")
@click.option(
    "--participants",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    help="How many to play.",
)
@click.option(
    "--dropout",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="The share who leave at a random trial.",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, 256),
    default=4,
    show_default=True,
    help="How many play at once.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    help="Names the participants and seeds their answers. Random by default.",
)
def simulate(
    link: str, participants: int, dropout: float, concurrency: int, seed: int | None
) -> None:
    """Play simulated participants through a study's LINK.

    They are marked as simulated, take no real participant's place, and stay out of results and
    exports unless asked for.
    """
    from tqdm import tqdm

    from analysis.observers import Observers
    from webapp.simulation.player import play
    from webapp.simulation.remote import connect

    observers, run = Observers(), secrets.randbelow(10**9) if seed is None else seed

    def visit(number: int) -> bool:
        return play(*connect(link), observers, run, number, dropout)

    with ThreadPoolExecutor(concurrency) as pool:
        visits = pool.map(visit, range(participants))
        completed = sum(tqdm(visits, total=participants, unit="participant", disable=None))
    click.echo(f"{completed} of {participants} simulated participants completed the study")


COMMANDS = [simulate]
