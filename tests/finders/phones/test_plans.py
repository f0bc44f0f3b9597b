"""The shortcut for usual numbers, against the library whose plans it is built from."""

import random

import phonenumbers
import pytest

from schulcrawler.finders.phones.plans import valid_number

TYPES = {phonenumbers.PhoneNumberType.MOBILE: "mobile", phonenumbers.PhoneNumberType.FIXED_LINE: "fixed"}


@pytest.mark.parametrize(("region", "prefix"), [("DE", "0"), ("DE", "+49"), ("AT", "0"), ("AT", "+43"), ("CH", "0")])
def test_a_number_is_what_the_library_says(region, prefix):
    draw = random.Random(0)
    for start in range(100, 1000):
        for length in (3, 6, 7, 8, 10):
            dialled = f"{prefix}{start}{draw.randrange(10**length):0{length}}"
            parsed, number = phonenumbers.parse(dialled, region), valid_number(dialled, region)
            e164 = phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)
            expected = (e164, TYPES.get(phonenumbers.number_type(parsed), "other"))
            assert (number and number[:2]) == (expected if phonenumbers.is_valid_number(parsed) else None)
