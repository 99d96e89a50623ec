"""The routes. Each `name` and docstring is published in openapi.json."""

from typing import Any

from fastapi.routing import APIRoute


class SparseRoute(APIRoute):
    """Omits the optional fields that a result lacks, such as `reason`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["response_model_exclude_unset"] = True
        super().__init__(*args, **kwargs)
