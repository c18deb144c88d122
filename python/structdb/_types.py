"""A database's types and their members."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Iterator

from . import _native
from ._errors import Code, Error, checked_name


@dataclass(frozen=True)
class Member:
    """A member of a struct or a union. A hint that it lacks is None."""

    name: str | None  # None for an anonymous member, a base or an unnamed bit-field
    type_name: str  # as the source wrote it
    offset_bits: int
    size_bits: int
    is_bitfield: bool
    shape: tuple[int, ...]  # an array's lengths, with 0 for a flexible one
    description: str | None
    unit: str | None
    scale: Fraction | None
    scale_offset: Fraction | None
    counted_by: str | None
    selected_by: str | None
    _element_bits: int = field(repr=False)
    _type_id: str | None = field(repr=False)
    _database: _native.Database = field(repr=False, compare=False)

    @property
    def offset_bytes(self) -> int:
        """For a bit-field, of the byte in which it starts."""
        return self.offset_bits // 8

    @property
    def type(self) -> Type | None:
        """The struct, union or enum that it, or each of its elements, holds or is shown as."""
        return make_type(self._database, self._database.find(self._type_id)) if self._type_id else None


@dataclass(frozen=True)
class Type:
    """A struct, a union, an enum or a typedef."""

    id: str
    name: str | None
    kind: str
    size_bytes: int
    description: str | None
    uncertainty: str | None  # why the layout may not be the compiler's
    file: str | None
    line: int
    members: tuple[Member, ...] = field(repr=False)
    enumerators: dict[str, int] = field(repr=False, compare=False)

    def member(self, path: str) -> Member:
        """The member at a path such as "phase[2].amps", with its offset from this type's start."""
        step, _, rest = checked_name(path).partition(".")
        parts = re.fullmatch(r"([^\[\]]+)((?:\[[0-9]{1,20}\])*)", step)
        found = {member.name: member for member in _named_members(self)}.get(parts[1]) if parts else None
        if not parts or not found:
            raise Error(f"'{self.id}' has no member '{step}'", Code.NOT_FOUND)
        for index in re.findall(r"[0-9]+", parts[2]):
            found = _element(found, int(index))
        if not rest:
            return found
        inner_type = found.type
        if not inner_type or found.shape:
            raise Error(f"'{step}' is a {found.type_name}, which has no member '{rest}'", Code.NOT_FOUND)
        inner = inner_type.member(rest)
        return replace(inner, offset_bits=found.offset_bits + inner.offset_bits)


def _named_members(owner: Type) -> Iterator[Member]:
    """With those of its anonymous members and bases, as a decoded record has them."""
    for member in owner.members:
        inner_type = None if member.name else member.type
        if not inner_type:
            yield member
            continue
        for inner in _named_members(inner_type):
            yield replace(inner, offset_bits=member.offset_bits + inner.offset_bits)


def _element(array: Member, index: int) -> Member:
    if not array.shape or 0 < array.shape[0] <= index:
        raise Error(f"'{array.name}' has no element {index}", Code.NOT_FOUND)
    size_bits = array._element_bits
    for length in array.shape[1:]:
        size_bits *= length
    return replace(array, offset_bits=array.offset_bits + index * size_bits, size_bits=size_bits, shape=array.shape[1:],
                   type_name=re.sub(r"\[[0-9]*\]", "", array.type_name, count=1), counted_by=None)


def _make_member(database: _native.Database, facts: dict[str, Any]) -> Member:
    facts["shape"] = tuple(facts["shape"])
    for key in ("scale", "scale_offset"):
        facts[key] = Fraction(facts[key]) if facts[key] else None
    return Member(_database=database, **facts)


def make_type(database: _native.Database, facts: dict[str, Any]) -> Type:
    facts["members"] = tuple(_make_member(database, member) for member in facts["members"])
    facts["enumerators"] = dict(facts["enumerators"])
    return Type(**facts)
