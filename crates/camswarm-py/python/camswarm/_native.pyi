# The compiled part. Its functions are private, and are typed by the classes that wrap them.

from typing import Any

VERSION: str

class Error(ValueError): ...

def __getattr__(name: str) -> Any: ...
