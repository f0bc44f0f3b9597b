"""Sends plain text through Apprise."""

from typing import TYPE_CHECKING, Any

from schulcrawler.system.errors import UsageError
from schulcrawler.system.extras import install_command

if TYPE_CHECKING:
    from apprise import Apprise


def endpoint(url: str, option: str = "notify") -> "Apprise":
    """Return the endpoint. Raises UsageError, which names the option and never the URL."""
    try:
        from apprise import Apprise, OverflowMode, logger
    except ImportError:
        raise UsageError(f"{option} needs the extra notify: {install_command('notify')}") from None
    logger.disabled = True  # Apprise logs endpoints with their tokens.
    services = Apprise()
    if not services.add(url):
        raise UsageError(f"{option} holds a URL that Apprise does not understand ({scheme_of(url)})")
    for service in services:
        if "overflow=" not in url:  # Apprise would send more than a service takes.
            service.overflow_mode = OverflowMode.SPLIT
    return services


def send_to(url: str, title: str, body: str, *, is_warning: bool = True) -> bool:
    """Send a notification, and return whether it was taken."""
    return _send(endpoint(url), title, body, "warning" if is_warning else "info")


def send_mail(server: str, address: str, subject: str, body: str) -> bool:
    """Send one mail to this address, in place of any that the server's URL names. Return whether it was taken."""
    from apprise import OverflowMode

    services = endpoint(server, "mail")
    service: Any = services[0]
    service.targets, service.overflow_mode = [(False, address)], OverflowMode.UPSTREAM
    return _send(services, subject, body, "info")


def _send(services: "Apprise", title: str, body: str, tone: str) -> bool:
    # Unless Apprise is told that this is plain text, a mail takes it for HTML and runs the lines together.
    return bool(services.notify(title=title, body=body, body_format="text", notify_type=tone))


def scheme_of(url: str) -> str:
    """Return what may be shown of an endpoint."""
    return f"{url.partition('://')[0]}://…" if "://" in url else "it has no scheme"
