"""The kinds of value in a site file, and what all its tables have in common."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

KeyPath = tuple[str | int, ...]  # entries of lists are counted from 0


def _rising(values: list[float]) -> list[float]:
    if any(later <= earlier for earlier, later in pairwise(values)):
        raise ValueError("each value must be greater than the one before")
    return values


Name = Annotated[str, Field(min_length=1, max_length=80)]
Positive = Annotated[float, Field(gt=0)]
Size = Annotated[float, Field(gt=0, le=1000)]
Place = Annotated[float, Field(ge=-1000, le=1000)]
Chance = Annotated[float, Field(gt=0, lt=1)]
Range = Annotated[list[Place], Field(min_length=2, max_length=2), AfterValidator(_rising)]
Point = Annotated[list[Place], Field(min_length=3, max_length=3)]
Port = Annotated[int, Field(ge=1, le=65535)]
Side = Literal["port", "starboard"]
Curve = Annotated[list[Positive], Field(min_length=1, max_length=100), AfterValidator(_rising)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)
