"""Stand-ins for `__future__` and `typing`, which MicroPython lacks.

MicroPython never evaluates an annotation, so typed code needs only the few names that appear
outside them. A module that can be imported, the interpreter's or the application's, is left alone.
"""

import sys


class _Future:
    annotations = None


class _Typing:
    TYPE_CHECKING = False
    Any = object

    class Protocol:
        pass

    @staticmethod
    def cast(kind: object, value: object) -> object:
        return value


for _name, _stand_in in (("__future__", _Future), ("typing", _Typing)):
    try:
        __import__(_name)
    except ImportError:
        sys.modules[_name] = _stand_in  # type: ignore[assignment]
