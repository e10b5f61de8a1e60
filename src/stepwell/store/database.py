"""What the store needs from a database driver."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeAlias, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Row(Struct, array_like=True, gc=False):
    """A row of a result, whose field names are the query's column names."""


R = TypeVar("R", bound=Row)


class Session(Protocol):
    """One transaction. A query is named as in `sql/`, and a list of tuples fills its `rows(...)`."""

    now_ms: int
    """The database's time when the transaction began."""

    async def execute(self, query: str, *params: object) -> int:
        """Returns the number of rows changed."""

    async def fetch(self, row: type[R], query: str, *params: object) -> list[R]:
        """For narrow rows."""

    async def fetch_tuples(self, query: str, *params: object) -> list[Any]:
        """For the few rows that carry payloads."""

    async def lapsed_nodes(self) -> list[str]:
        """The nodes that are not marked dead but have lost their lease."""


Transaction: TypeAlias = Callable[[Session], Awaitable[T]]


class Database(Protocol):
    """Every failure of the database itself is raised as a `StorageError`."""

    def now_ms(self) -> int: ...

    async def open(self) -> None:
        """Connect, and create or migrate the schema."""

    async def close(self) -> None: ...

    async def read(self, transaction: Transaction[T]) -> T:
        """Run on one snapshot of committed state."""

    async def write(self, transaction: Transaction[T], *, small: bool = False) -> T:
        """Run and commit. When this returns, the changes are synced to disk. `small` is only a hint."""

    def acquire_lease(self, node: str) -> None:
        """Show `node` as alive until it is released or this process dies, whatever users' code does."""

    def release_lease(self, node: str) -> None: ...

    def listen(self, hint: Callable[[], None]) -> Callable[[], None]:
        """Call `hint` on the loop when another node may have committed or died. Returns how to stop."""
