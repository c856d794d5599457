"""Results to neutral blocks, and blocks to text or HTML."""

from __future__ import annotations

from typing import Any

from .html import html
from .text import text
from .views import blocks_of

__all__ = ["as_html", "as_text", "blocks_of", "html", "text"]


def as_text(result: Any) -> str:
    return text(blocks_of(result))


def as_html(result: Any) -> str:
    return html(blocks_of(result))
