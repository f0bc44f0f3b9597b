from datetime import datetime, timedelta
from unittest.mock import patch


def clock_ahead(days):
    class Moment(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=days)

    return patch("schulcrawler.system.clock.datetime", Moment)
