"""Small pieces that the report's sections share."""

import math

from ..page import Html, image, tag


def figure(content: Html | None, caption: str) -> Html | None:
    """Return an image with its caption, if there is one."""
    return (
        None if content is None else tag("figure", content, tag("figcaption", caption))
    )


def plot(svg: bytes, description: str) -> Html:
    """Return a plot as an image."""
    return image(svg, "svg+xml", description)


def number(value: float, layout: str = ".2f") -> str:
    """Return a number as text; none for NaN."""
    return "" if math.isnan(value) else format(value, layout)


def meter(text: str, share: float) -> Html:
    """Return a value, and a bar that is `share` of the full length."""
    bar = tag("i", style=f"width:{4.5 * min(max(share, 0), 1):.2f}em")
    return tag("span", text, bar, class_="meter")
