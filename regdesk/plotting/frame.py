"""The rectangle that holds a plot's marks, and the way from data to pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from regdesk.document.figure import Coordinates
from regdesk.plotting.scales import Scale


@dataclass(frozen=True)
class Frame:
    area: QRectF
    x: Scale
    y: Scale

    def across(self, values: Coordinates | float) -> Coordinates:
        return self.area.left() + self.x.shares(values) * self.area.width()

    def down(self, values: Coordinates | float) -> Coordinates:
        shares = self.y.shares(values)
        return self.area.top() + (shares if self.y.axis.categories else 1 - shares) * self.area.height()

    def pixels(
        self, along: Coordinates, positions: Coordinates, horizontal: bool = True
    ) -> tuple[Coordinates, Coordinates]:
        """The pixels of (along, positions), or of (positions, along) for a mark that stands upright."""
        x, y = (along, positions) if horizontal else (positions, along)
        return self.across(x), self.down(y)

    def values(self, position: QPointF) -> tuple[float, float]:
        """What lies at this pixel."""
        across, down = self._shares(position)
        return self.x.value(across), self.y.value(down)

    def zoomed(self, part: QRectF) -> "Frame":
        """The same rectangle, filled with this part of it."""
        (left, top), (right, bottom) = self._shares(part.topLeft()), self._shares(part.bottomRight())
        return Frame(self.area, self.x.part(left, right), self.y.part(top, bottom))

    def rectangle(self, x: Scale, y: Scale) -> QRectF:
        """The pixels that these stretches of the axes cover."""
        across, down = self.pixels(np.array([x.low, x.high]), np.array([y.low, y.high]))
        return QRectF(QPointF(across[0], down[0]), QPointF(across[1], down[1])).normalized()

    def _shares(self, position: QPointF) -> tuple[float, float]:
        offset = position - self.area.topLeft()
        down = offset.y() / self.area.height()
        return offset.x() / self.area.width(), down if self.y.axis.categories else 1 - down
