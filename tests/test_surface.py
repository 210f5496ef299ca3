import dataclasses
import typing

from rollwise.query import abgezogen, blocking, tables
from rollwise.runtime.answer import Answer
from tests import surface


def test_the_public_surface_is_what_the_manual_lists():
    """Additions are made with `python -m tests.surface`. Nothing may leave the page."""
    page = surface.PAGE.read_text("utf-8")
    assert page[page.index(surface.MARK) :] == surface.listing()


def answers_in(hint):
    if isinstance(hint, type) and issubclass(hint, Answer):
        yield hint
    for part in typing.get_args(hint):
        yield from answers_in(part)


def test_every_answer_inside_a_public_one_is_public_and_frozen():
    for module in (abgezogen, blocking, tables):
        public = [getattr(module, name) for name in module.__all__]
        for kind in (answer for thing in public for answer in answers_in(thing)):
            assert kind.__dataclass_params__.frozen
            inner = {each for field in dataclasses.fields(kind) for each in answers_in(field.type)}
            assert inner <= set(public), kind
