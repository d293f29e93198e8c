"""The public functions. The command line and the workbench call nothing else that does work.

api.pyi lists them. Each is imported on first use, so that a quick command loads no heavy library.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__package__, __file__)
