"""Boxes on a slide that a person reads as cards: stacks that stand side by side, each under its own title."""

from typing import NamedTuple

from rag_core.reading.blocks import Block

_LONGEST_TITLE = 40
_LONGEST_CARD = 400


class Shape(NamedTuple):
    blocks: list[Block]
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0


def with_cards_joined(shapes: list[Shape]) -> list[Block]:
    """Returns the blocks of a slide's shapes, with those of each card put together.

    A card becomes one block, so that its price is never quoted without its name. Other shapes keep their order.
    """
    card_by_shape = {id(shape): card for card in _cards(shapes) for shape in card}
    blocks: list[Block] = []
    for shape in shapes:
        card = card_by_shape.get(id(shape))
        if card is None:
            blocks += shape.blocks
        elif shape is card[0]:
            blocks += _joined([block for box in card for block in box.blocks])
    return blocks


def _cards(shapes: list[Shape]) -> list[list[Shape]]:
    """Finds the stacks of text boxes that have a title and stand level with another such stack."""
    stacks: list[list[Shape]] = []
    for shape in sorted(filter(_is_text_box, shapes), key=lambda shape: shape.top):
        if stack_above := next((stack for stack in reversed(stacks) if _is_under(stack[-1], shape)), None):
            stack_above.append(shape)
        else:
            stacks.append([shape])
    titled = [stack for stack in stacks if _has_title(stack)]
    return [stack for stack in titled if any(stack is not other and _is_level(stack[0], other[0]) for other in titled)]


def _joined(blocks: list[Block]) -> list[Block]:
    """Joins a card's blocks into one. A long card, or one of several sentences, only gets its title as a label."""
    title, *rest = blocks
    if sum(len(block.text) for block in rest) > _LONGEST_CARD or any(block.text.endswith(".") for block in rest[:-1]):
        return [Block(title.text, "label"), *rest]
    return [Block(f"{title.text.rstrip(': ')}: {'; '.join(block.text.removeprefix('- ') for block in rest)}")]


def _is_text_box(shape: Shape) -> bool:
    return bool(shape.width and shape.blocks) and all(block.kind in ("paragraph", "item") for block in shape.blocks)


def _has_title(stack: list[Shape]) -> bool:
    """A title is a short name that has a box of its own, or that stands above figures."""
    title, *rest = (block for shape in stack for block in shape.blocks)
    has_figures = [any(map(str.isdigit, block.text)) for block in (title, *rest) if block.kind == "paragraph"]
    stands_apart = len(stack[0].blocks) == 1 or (any(has_figures) and not has_figures[0])
    is_name = title.kind == "paragraph" and len(title.text) <= _LONGEST_TITLE and not title.text.endswith(".")
    return bool(rest) and stands_apart and is_name


def _is_under(above: Shape, shape: Shape) -> bool:
    overlap = min(above.left + above.width, shape.left + shape.width) - max(above.left, shape.left)
    gap = shape.top - above.top - above.height
    narrow, wide = sorted([above.width, shape.width])  # a box may have shrunk to fit its text
    return overlap > max(0.6 * narrow, 0.3 * wide) and gap < 2 * max(above.height, shape.height)


def _is_level(one: Shape, other: Shape) -> bool:
    return abs(one.top - other.top) < min(one.height, other.height) / 2
