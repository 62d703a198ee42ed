"""What PyInstaller would collect but the program never loads."""

import re

import scipy

UNUSED_MODULES = [
    # The build's own tools, which libraries import when they find them.
    *("PIL", "PyInstaller", "pkg_resources", "pypdf", "setuptools", "xlwt"),
    # Likewise those of the tests, which share a Python with the build under Wine.
    *("_pytest", "babel", "hypothesis", "openpyxl", "pygments", "pytest", "statsmodels"),
    *("curses", "readline", "sqlite3", "tkinter"),
    # The program uses no network. Without OpenSSL, hashlib falls back on Python's own hashes.
    *("PySide6.QtNetwork", "_hashlib", "_ssl", "ssl"),
    *("PySide6.QtTest", "PySide6.QtUiTools"),
    *("lxml.html", "lxml.isoschematron", "lxml.objectify", "pydoc_data"),
    *(
        "pandas.io.formats.style",
        "pandas.plotting._matplotlib",
        "pandas.tests",
        "scipy.special.cython_special",
    ),
    # Of SciPy, only the special functions, linear algebra and sparse arrays are used.
    *(f"scipy.{name}" for name in scipy.submodules if name not in ("special", "linalg", "sparse")),
    # The search runs its own threads, and these need libraries that a computer may lack.
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"),
]

_USED_PLUGINS = re.compile(
    r"""platforms/(lib)?q(windows|cocoa|xcb|wayland|offscreen)
    | platforminputcontexts/lib(compose|ibus)
    | (iconengines|imageformats)/(lib)?q(svg|tiff)
    | (platformthemes|styles|wayland-decoration-client)/
    | wayland-shell-integration/libxdg-shell""",
    re.VERBOSE,
)
_UNUSED_FILES = re.compile(
    r"""Qt6?(EglF|Network|Pdf|Qml|Quick|VirtualKeyboard|WlShell)
    | opengl32sw
    | ^regdesk/_resources/translations/.*\.(po|py)$
    | ^lxml/includes/ | \.(c|h|pxd|pyi|pyx)$
    | ^PySide6/.*translations/(?!qtbase_zh_CN)""",
    re.VERBOSE,
)


def is_used(destination: str) -> bool:
    path = destination.replace("\\", "/")
    if path.startswith("PySide6/") and "/plugins/" in path:
        return bool(_USED_PLUGINS.search(path))
    return not _UNUSED_FILES.search(path)
