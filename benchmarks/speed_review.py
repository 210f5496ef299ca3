"""Reviews as whole processes, and how the cost of a record or a simulation grows with its size."""

import itertools
import os
import random
import tempfile
import time
import tracemalloc
from pathlib import Path

from benchmarks.speed_abgezogen import command
from rollwise.query import abgezogen, blocking


def match_record(players, seed=1):
    """A whole match of random moves."""
    chance, names, lines = random.Random(seed), [f"P{n}" for n in range(players)], []
    for _ in range(5):
        pads = dict.fromkeys(names, abgezogen.Pad())
        for name in names * 12:
            dice = chance.randint(1, 6), chance.randint(1, 6)
            move = chance.choice(pads[name].moves(dice))
            pads[name] = pads[name].play(move)
            lines.append(f"{name}: {dice[0]} {dice[1]} {move}")
    return "\n".join(lines)


def blocking_record(throws, rules):
    """So many throws of a random game that lasts at least that long."""
    for seed in itertools.count():
        chance, position, lines = random.Random(seed), blocking.Position.parse(None, rules), []
        while not position.winner:
            roll, moves = chance.randint(1, position._rules.die), []
            while len(moves) < 2 and not position.winner:
                moves.append(chance.choice(position.moves(roll)))
                position = position.play(moves[-1], roll)
            lines.append(f"{roll} {' '.join(moves)}")
            if len(lines) == throws:
                return "\n".join([f"rules: {rules}", *lines])


def processes(folder):
    for label, game, record, options in (
        ("four-player match", "abgezogen", match_record(4), ""),
        ("four-player match, target 40", "abgezogen", match_record(4), " --target 40"),
        ("100-throw blocking game", "blocking", blocking_record(100, "limit=13"), ""),
    ):
        path = Path(folder, "record.txt")
        path.write_text(record)
        first, warm = (command(f"{game} review {path}{options}", n)[0] for n in (1, 3))
        print(f"{label}: {warm:.2f} s (limit 5 s); the first time, {first:.2f} s")


def growth(label, work, size):
    """`work(size, seed)` gives the call to measure. Seeds differ, so that no cache helps."""
    work(size, 0)()
    seconds, peaks = [], []
    for times in (1, 10):
        timed, traced = work(size * times, times), work(size * times, times + 1)
        start = time.process_time()
        timed()
        seconds.append(time.process_time() - start)
        tracemalloc.start()
        traced()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    print(
        f"{label}, {size:,} to {10 * size:,}: {seconds[1] / seconds[0]:.1f} times the CPU time"
        f" ({seconds[1]:.2f} s), {peaks[1] / peaks[0]:.1f} times the peak of allocated memory"
    )


def review_of_players(players, seed):
    record = match_record(players, seed)
    return lambda: abgezogen.review(record)


def review_of_throws(throws, seed):
    record = blocking_record(throws, "die=3,tokens=4,bounce")  # few tokens, so play goes on
    return lambda: blocking.review(record)


def review_of_comments(lines, seed):
    record = ("A title, with, cells\n# a comment\n" * (lines // 2) + "3 5 U3=5").encode()
    return lambda: abgezogen.review(record, goal="round")


def simulation(game, *players):
    return lambda games, seed: lambda: game.simulate(*players, games=games, seed=seed, workers=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ROLLWISE_TABLES": folder, "ROLLWISE_QUIET": "1"}
        processes(folder)
        growth("Abgezogen review, players", review_of_players, 1)
        growth("blocking review, throws", review_of_throws, 300)
        growth("titles and comments, lines", review_of_comments, 5000)
        growth("Abgezogen simulation, matches", simulation(abgezogen, "greedy", "card"), 4000)
        growth("blocking simulation, games", simulation(blocking, "greedy", "random"), 4000)
