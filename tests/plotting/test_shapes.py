import numpy as np

from regdesk.plotting.shapes import polyline, segments


def strokes(path):
    return [[point.x() for point in polygon] for polygon in path.toSubpathPolygons()]


def test_a_line_breaks_at_each_gap():
    y = np.array([0, 1, np.nan, 3, 4, 5, np.inf, 7, 8])
    assert strokes(polyline(np.arange(9.0), y)) == [[0, 1], [3, 4, 5], [7, 8]]


def test_a_segment_that_lacks_an_end_is_left_out():
    y = np.array([0, 1, np.nan, 3, 4, np.nan, 6, 7])
    assert strokes(segments(np.arange(8.0), y)) == [[0, 1], [6, 7]]
