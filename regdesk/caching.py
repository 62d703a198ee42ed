"""Caches that live on their instance and hold no lock."""

import functools
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")

if TYPE_CHECKING:
    cached_property = functools.cached_property  # noqa: TID251
else:

    class cached_property(functools.cached_property):  # noqa: TID251
        """Python 3.11's holds one lock for all instances, so an abandoned analysis would block the next."""

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))


def cached_on_argument(function: Callable[[Owner], T]) -> Callable[[Owner], T]:
    """Keep the result for as long as its immutable argument lives."""
    results: WeakKeyDictionary[Owner, T] = WeakKeyDictionary()

    @functools.wraps(function)
    def cached(owner: Owner) -> T:
        return results[owner] if owner in results else results.setdefault(owner, function(owner))

    return cached


def cached_method(method: Callable[[Owner, Key], T]) -> Callable[[Owner, Key], T]:
    """Keep the results with the instance, where `functools.cache` would keep the instance alive."""

    @functools.wraps(method)
    def cached(self: Owner, key: Key) -> T:
        results: dict[Key, T] = vars(self).setdefault(f"_results_of_{method.__name__}", {})
        return results[key] if key in results else results.setdefault(key, method(self, key))

    return cached
