"""MOSAIC, a model of how children learn to talk, scored as real children are.

__init__.pyi lists the public names. They load on first use, so that `mosaic --help` stays quick.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
