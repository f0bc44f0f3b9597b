import json
from unittest.mock import patch

import pytest

from schulcrawler.config.options import Options
from schulcrawler.config.plans import Plan, plan_for
from schulcrawler.runner import notify
from schulcrawler.runner.job_file import job_arguments
from schulcrawler.runner.results import failure
from schulcrawler.system.errors import AuditError, UsageError


def test_a_mail_gives_each_site_a_paragraph(smtp):
    url = f"{smtp.url}&to=it@example.org"
    plans = [Plan(Options(start=f"https://{name}.example/", notify=(url,))) for name in ("eins", "zwei")]
    notify.send([(plan, failure(plan, AuditError("down"))) for plan in plans])
    assert smtp.take()["it@example.org"].body.partition("report.")[2].partition("https://zwei")[0].count("\n") == 2


def test_a_message_that_is_too_long_for_a_service_is_split(serve):
    hook = serve({"*": "ok"})
    url = f"json://127.0.0.1:{hook.port}/"
    plans = [Plan(Options(start=f"https://schule-{number}.example/", notify=(url,))) for number in range(50)]
    with patch("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 2000):
        notify.send([(plan, failure(plan, AuditError("down"))) for plan in plans])
    bodies = [json.loads(asked.body)["message"] for asked in hook.log]
    assert (max(map(len, bodies)) <= 2000, "".join(bodies).count("https://schule-")) == (True, 50)


def test_a_digest_needs_an_endpoint_but_not_in_a_scrapyd_job(tmp_path):
    plan = Plan(Options(start="https://eins.example/", out=str(tmp_path), digest=True))
    with pytest.raises(UsageError, match="digest needs notify"):
        notify.check([plan])
    with job_arguments(plan.changed(notify=("json://127.0.0.1/",))) as arguments:
        assert not plan_for(arguments).options.digest
