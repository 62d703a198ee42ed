"""The compiled path of the lasso. Only this module and `layout` can be imported without numba."""

from regdesk.engine.lasso.kernel.layout import Kernel
from regdesk.engine.selection.subsets.kernel import Loader


def _build() -> Kernel:
    from regdesk.engine.lasso.kernel.building import build

    return build()


loader = Loader(_build)
