"""Refuse the query parameters that FastAPI would ignore."""

from typing import get_origin

from fastapi import HTTPException, Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query


async def check_query_parameters(request: Request) -> None:
    """Raise 422 for a parameter that the route lacks, or a repeated one that takes one value."""
    query = request.query_params
    if not query:
        return
    is_repeatable = {
        field.alias: get_origin(field.field_info.annotation) is list
        for field in get_flat_params(request.scope["route"].dependant)
        if isinstance(field.field_info, Query)
    }
    if unknown := [name for name in query if name not in is_repeatable]:
        names = ", ".join(f"`{name[:50]}`" for name in unknown[:5])
        valid = ", ".join(sorted(is_repeatable)) or "none"
        raise HTTPException(422, f"Unknown query parameter {names}. Valid parameters: {valid}.")
    for name in query:
        if not is_repeatable[name] and len(set(query.getlist(name))) > 1:
            raise HTTPException(422, f"The query parameter `{name}` takes only one value.")
