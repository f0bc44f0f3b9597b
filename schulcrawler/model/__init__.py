"""The records that pass from readers to finders to the store."""

from schulcrawler.model.concerns import BaseConcern, Concern
from schulcrawler.model.content import Content, Link, Segment
from schulcrawler.model.doubts import Doubt
from schulcrawler.model.matches import Hit, Match, TextMatch
from schulcrawler.model.obstacles import Obstacle
from schulcrawler.model.vocabulary import (
    Confidence,
    Disguise,
    Holder,
    Kind,
    LinkRole,
    PhoneType,
    Place,
    Severity,
    Source,
)

__all__ = [
    "BaseConcern",
    "Concern",
    "Confidence",
    "Content",
    "Disguise",
    "Doubt",
    "Hit",
    "Holder",
    "Kind",
    "Link",
    "LinkRole",
    "Match",
    "Obstacle",
    "PhoneType",
    "Place",
    "Segment",
    "Severity",
    "Source",
    "TextMatch",
]
