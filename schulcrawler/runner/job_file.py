"""Passes a plan to a Scrapyd job in a file. Arguments would be visible in the server's log and process list."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
import tomlkit
from cryptography.fernet import Fernet, InvalidToken

from schulcrawler.config.plans import Plan, portable
from schulcrawler.system.errors import UsageError
from schulcrawler.system.files import make_private_folder, replacing

SECRETS_ARGUMENT = "_sealed"  # the spider argument with the encrypted login and proxy
_KEY_NAME = "job.key"


@contextmanager
def job_arguments(plan: Plan) -> Iterator[dict[str, str]]:
    """Write the job's files and yield its spider arguments. The files are deleted when the block ends."""
    path, key_path = (plan.folder / "job.toml").absolute(), plan.folder / _KEY_NAME
    make_private_folder(plan.folder)
    try:
        with replacing(path) as file:
            file.write(tomlkit.dumps(_document(plan)).encode())
        arguments = {"config": str(path)}
        if plan.options.login or plan.options.proxy:
            # The server's log gets only the token and the shared folder only the key, which is deleted after the job.
            key = Fernet.generate_key()
            with replacing(key_path) as file:
                file.write(key)
            secrets = msgspec.json.encode((plan.options.login, plan.options.proxy, plan.shares_login))
            arguments[SECRETS_ARGUMENT] = Fernet(key).encrypt(secrets).decode()
        yield arguments
    finally:
        path.unlink(missing_ok=True)
        key_path.unlink(missing_ok=True)


def with_secrets(plan: Plan, token: str) -> Plan:
    """In the job, decrypt the login and proxy and add them to the plan."""
    try:
        secrets = Fernet((plan.folder / _KEY_NAME).read_bytes()).decrypt(token)
    except (OSError, ValueError, InvalidToken):
        raise UsageError("the key to this job's login and proxy is gone; start it with `schulcrawler run`") from None
    login, proxy, shares_login = msgspec.json.decode(secrets, type=tuple[str, str, bool])
    return msgspec.structs.replace(plan.changed(login=login, proxy=proxy), shares_login=shares_login)


def _document(plan: Plan) -> dict[str, object]:
    options = portable(plan.options)
    del options["config"], options["digest"]  # The machine that runs the command sends the messages.
    rules = [msgspec.structs.asdict(rule) for rule in plan.rules]
    # The empty login overrides the server's SCHULCRAWLER_LOGIN, which may belong to another site.
    return {
        "defaults": {**options, "login": ""},
        "accept": [{key: value for key, value in rule.items() if value is not None} for rule in rules],
    }
