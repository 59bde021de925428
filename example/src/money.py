"""An amount, in pence."""

from typing import NewType

Money = NewType("Money", int)
