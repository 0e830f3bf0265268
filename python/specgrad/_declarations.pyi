# The build generates this module from the C headers.
from typing import Any

ffi: Any
