"""What a region's numbering plan says about a string of digits."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import phonenumbers
from phonenumbers import PhoneNumberFormat, PhoneNumberType

from schulcrawler.model import PhoneType

_OPEN_LENGTH_COUNTRIES = (43, 49)  # Austria and Germany
_GERMAN_SPEAKING = {"DE": 49, "AT": 43, "CH": 41}
_SERVICES = ("premium_rate", "toll_free", "shared_cost", "voip", "personal_number", "pager", "uan", "voicemail")
_TYPES: dict[int, PhoneType] = {PhoneNumberType.MOBILE: "mobile", PhoneNumberType.FIXED_LINE: "fixed"}


class NumberingPlan(NamedTuple):
    """How a region writes its numbers."""

    region: str
    country_code: str
    trunk_prefix: str  # what national numbers begin with in writing; empty in Portugal, Spain and the US
    is_prefix_optional: bool  # as in India, where people often leave it out


class Number(NamedTuple):
    """A valid phone number."""

    e164: str
    phone_type: PhoneType
    country_code: int
    national: str  # without the trunk prefix

    @property
    def area_code_length(self) -> int:
        """Slow, and a labelled number never needs it."""
        return phonenumbers.length_of_national_destination_code(phonenumbers.parse(self.e164))

    @property
    def has_open_length(self) -> bool:
        """Whether extensions are dialled as part of the number, so that almost any length is valid."""
        return self.country_code in _OPEN_LENGTH_COUNTRIES


@cache
def numbering_plan(region: str) -> NumberingPlan:
    """Return the plan of a two-letter region, in any letter case."""
    code = region.upper()
    metadata = phonenumbers.PhoneMetadata.metadata_for_region(code) if code in phonenumbers.SUPPORTED_REGIONS else None
    example = phonenumbers.example_number(code) if metadata else None
    if metadata is None or example is None:
        raise ValueError(f"Unknown region {region!r}: use a two-letter country code such as DE, AT or GB")
    prefix = metadata.national_prefix or ""
    written = phonenumbers.normalize_digits_only(phonenumbers.format_number(example, PhoneNumberFormat.NATIONAL))
    is_written = written == prefix + phonenumbers.national_significant_number(example)
    is_optional = any(style.national_prefix_optional_when_formatting for style in metadata.number_format)
    return NumberingPlan(code, str(metadata.country_code), prefix if is_written else "", is_optional)


@cache
def _usual_numbers(region: str) -> re.Pattern[str]:
    """The library's plan for a region's fixed lines and mobiles as one pattern, which is ten times as fast."""

    def pattern(name: str) -> str:
        kind = getattr(phonenumbers.PhoneMetadata.metadata_for_region(region), name)
        if not (kind and kind.national_number_pattern):
            return "(?!)"
        lengths = "|".join(rf"\d{{{length}}}" for length in kind.possible_length) or r"\d+"
        return rf"(?=(?:{lengths})\Z)(?:{kind.national_number_pattern})\Z"

    services = "|".join(map(pattern, _SERVICES))
    return re.compile(
        rf"(?:0|\+{_GERMAN_SPEAKING[region]})(?=[1-9])(?={pattern('general_desc')})(?!{services})"
        rf"(?=(?P<fixed>{pattern('fixed_line')})|)(?=(?P<mobile>{pattern('mobile')})|)",
        re.ASCII,
    )


@lru_cache(maxsize=8192)
def valid_number(dialled: str, region: str) -> Number | None:
    """Return the number that `dialled`, digits with or without a plus, reaches from `region`."""
    usual = _usual_numbers(region).match(dialled) if region in _GERMAN_SPEAKING else None
    if usual and bool(usual["fixed"]) != bool(usual["mobile"]):
        code, national = _GERMAN_SPEAKING[region], dialled[usual.end() :]
        return Number(f"+{code}{national}", "fixed" if usual["fixed"] else "mobile", code, national)
    try:
        parsed = phonenumbers.parse(dialled, region)
    except phonenumbers.NumberParseException:
        return None
    kind = phonenumbers.number_type(parsed)
    if kind == PhoneNumberType.UNKNOWN:
        return None
    code, national = parsed.country_code or 0, phonenumbers.national_significant_number(parsed)
    return Number(f"+{code}{national}", _TYPES.get(kind, "other"), code, national)
