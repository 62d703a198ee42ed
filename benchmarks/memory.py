"""What a running window holds, for telling a leak from memory that the allocator keeps."""

import ctypes
import gc
import os
import subprocess
import sys

from PySide6.QtWidgets import (
    QApplication,
)


class Mallinfo(ctypes.Structure):
    """glibc's mallinfo2. The names are those of the two counts that add up to the bytes in use."""

    _fields_ = [(name, ctypes.c_size_t) for name in [*"abcd", "mapped", *"fg", "allocated", *"ij"]]


def megabytes_in_use():
    """What malloc has handed out and not got back. Only glibc tells."""
    if not hasattr(libc := ctypes.CDLL(None), "mallinfo2"):
        return float("nan")
    libc.mallinfo2.restype = Mallinfo
    heap = libc.mallinfo2()
    return (heap.mapped + heap.allocated) / 2**20


def measure():
    """A leak raises the memory in use while the modules stay. Resident memory also holds what was freed."""
    gc.collect()
    return {
        "Widgets": len(QApplication.allWidgets()),
        "Modules": len(sys.modules),
        "Python objects": len(gc.get_objects()) + gc.get_freeze_count(),
        "MB in use": megabytes_in_use(),
        "MB resident": int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024,
    }
