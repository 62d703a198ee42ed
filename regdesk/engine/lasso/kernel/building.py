"""Compiling the kernel, which is one for every family."""

import numpy as np

from regdesk.engine.lasso.kernel import families, layout, passes, path, quadratic, survival
from regdesk.engine.lasso.kernel.layout import Kernel, Outcomes, Terms, new_fits, new_work
from regdesk.engine.likelihood.subsets.kernel import products
from regdesk.engine.selection.subsets.kernel.compiling import compile_kernel


def build() -> Kernel:
    table, places = np.ones((1, 1)), np.arange(2)
    terms, outcomes = Terms(table, places, places, table, table), Outcomes(0, table, table, table[0])
    fits = new_fits(terms)
    example = terms, outcomes, fits, new_work(terms, outcomes, fits), table, 0, 0, 0
    return compile_kernel(
        path.follow, example, (families, layout, passes, path, products, quadratic, survival)
    )
