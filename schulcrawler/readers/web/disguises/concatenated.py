"""An address put together from parts: string literals, variables, arguments or data attributes."""

import re

from selectolax.lexbor import LexborNode

from schulcrawler.finders.passwords import password_spans
from schulcrawler.model import Disguise
from schulcrawler.readers.web.disguises import entities, joomla, split
from schulcrawler.readers.web.disguises.decoder import LITERAL, STRING, ClickDecoder, CodeDecoder, ElementDecoder
from schulcrawler.readers.web.literals import Literal, Script
from schulcrawler.readers.web.marks import JOINT
from schulcrawler.readers.web.shapes import COMMON_SUFFIXES, addresses_in, has_address, is_address

DISGUISE = "concatenated"
EXAMPLES = {
    "<script>document.write('t.' + 'probe@example' + '.org')</script>": "t.probe@example.org",
    """<script>var user = "info", host = "example.org";
    document.write('<a href="mailto:' + user + '@' + host + '">Mail</a>')</script>""": "info@example.org",
    "<script>let m = 'info@mail.example'; m += '.org'; show(m)</script>": "info@mail.example.org",
    "<script>const host = 'example.org'; link.href = `mailto:info@${host}`</script>": "info@example.org",
    "<script>show(['info', 'example.org'].join('@'))</script>": "info@example.org",
    "<script>document.write('info'); document.write('@'); document.write('example.org')</script>": "info@example.org",
    """<a onclick="sendMail('info', 'example', 'org')">Mail</a>""": "info@example.org",
    """<a href="#" onclick="location.href=mc_lancerlien('info','example.org')">Mail</a>""": "info@example.org",
    '<span data-user="info" data-domain="example.org"></span>': "info@example.org",
}

_NEIGHBOURS = re.compile(rf"{LITERAL}(?:\s*+\+\s*+{LITERAL}(?!\s*[.\[]))++")
_WRITES = re.compile(r"(?:document\.write\((?:[^()]|\([^()]*+\))*+\);?\s*+){2,}+")
_BETWEEN_WRITES = re.compile(r"(?<=\x01)\s*+\);?\s*+document\.write\((?=\s*+\x00)")
_NAME = r"[A-Za-z_$][\w$]*+(?:\.[A-Za-z_$][\w$]*+)*+"
_TERM = re.compile(rf"{LITERAL}|{_NAME}")
_SUM = re.compile(
    rf"(?<![\w$.])(?:(?P<variable>{_NAME})\s*+(?P<operator>\+?=)(?!=)\s*+)?"
    rf"(?P<terms>(?:{_TERM.pattern})(?:\s*+\+\s*+(?:{_TERM.pattern}))*+)(?P<used>(?=\s*+[(\[.]))?"
)
_LONGEST_VALUE = 2000
# Minified code reuses its short names, so a value is trusted only near its assignment.
_VARIABLE_REACH = 3000
_USER_ATTRIBUTES = ("data-user", "data-name", "data-local", "data-username", "data-account")


def join_neighbours(script: Script) -> None:
    """Replace each sum of literals by one literal."""
    if "document.write" in script.code:
        script.code = _WRITES.sub(lambda writes: _BETWEEN_WRITES.sub("+", writes[0]), script.code)
    script.code = _NEIGHBOURS.sub(
        lambda terms: script.add(_join(script.literals_in(terms[0]), script.source_of(terms[0]))), script.code
    )


def join_with_variables(script: Script) -> None:
    """Replace each sum of literals and variables of known value. Only code that has half an address is worth it."""
    if "+" in script.code and any(map(_is_half_an_address, script.literals_in(script.code))):
        variables = _Variables(script)
        script.code = _SUM.sub(variables.evaluate, script.code)


class _Variables:
    """The strings that a script's variables hold, followed from top to end whatever its branches and loops."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._assigned: dict[str, tuple[str, int]] = {}  # what stands for the value in the code, and where

    def evaluate(self, statement: re.Match[str]) -> str:
        variable, written = statement["variable"], _TERM.findall(statement["terms"])
        if variable is None and len(written) == 1:
            return statement[0]
        if statement["operator"] == "+=":
            written.insert(0, variable)
        terms = [self._look_up(term, statement.start()) for term in written]
        value = self._add_up(terms, variable or "")
        if variable:
            if variable in written and self._assigned.get(variable, ("", 0))[0] in terms and "+" not in value:
                self._script.forget(self._assigned[variable][0])  # only the start of the final value
            self._assigned.pop(variable, None)
            if re.fullmatch(LITERAL, value) and statement["used"] is None:
                self._assigned[variable] = (value, statement.start())
        return f"{variable}={value}" if variable else value

    def _look_up(self, term: str, position: int) -> str:
        value, assigned_at = self._assigned.get(term, (term, position))
        is_usable = position - assigned_at <= _VARIABLE_REACH and all(
            len(literal.text) <= _LONGEST_VALUE for literal in self._script.literals_in(value)
        )
        return value if is_usable else term

    def _add_up(self, terms: list[str], variable: str) -> str:
        def join(run: re.Match[str]) -> str:
            parts = self._script.literals_in(run[0])
            literal = _join(parts, " + ".join(part.raw[:_LONGEST_VALUE] for part in parts))
            is_joomla = joomla.VARIABLE.fullmatch(variable)
            return self._script.add(literal._replace(disguise="joomla") if is_joomla else literal)

        return _NEIGHBOURS.sub(join, "+".join(terms))


def _join(parts: list[Literal], raw: str) -> Literal:
    texts = [part.text if "<" in part.text else entities.undo(part.text) for part in parts]
    text = "".join(texts)
    if has_address(text) and not any(password_spans(text)):
        text = split.join_pieces(JOINT.join(filter(None, texts)))[0] if any(map(is_address, texts)) else text
    whole = next((part for part in parts if part.disguise and has_address(part.text)), None)
    if whole and whole.text in text:
        return Literal(text, whole.raw, whole.disguise)
    disguise: Disguise | None = next((part.disguise for part in parts if part.disguise), None)
    if disguise is None and addresses_in(text) != addresses_in(" ".join(texts)):
        disguise = "concatenated"
    return Literal(text, raw, disguise)


def _is_half_an_address(literal: Literal) -> bool:
    return "@" in literal.text or "&#64;" in literal.text or literal.text.endswith(("mailto:", "tel:"))


def _assemble(user: str | None, *host: str | None) -> str | None:
    address = f"{user}@{'.'.join(part.strip('.') for part in host if part)}"
    return address if user and is_address(address) else None


def _decode_join(code: str, texts: list[str]) -> str | None:
    *parts, separator = texts
    text = separator.join(reversed(parts) if ".reverse" in code else parts) if len(separator) <= 1 else ""
    return text if has_address(text) and separator in ("", "@", ".") else None


def _decode_arguments(code: str, texts: list[str]) -> str | None:
    user, host, *rest = texts
    if "." in host:
        return _assemble(user, host) if host.rpartition(".")[2] in COMMON_SUFFIXES else None
    return _assemble(user, host, rest[0]) if rest and rest[0].strip(".") in COMMON_SUFFIXES else None


def _decode_data_parts(node: LexborNode) -> str | None:
    attributes = node.attributes
    user = next(filter(None, map(attributes.get, _USER_ATTRIBUTES)), None)
    address = _assemble(user, attributes["data-domain"], attributes.get("data-tld"))
    # Analytics scripts and links to partners have a `data-domain` too.
    leads_nowhere = (attributes.get("href") or "#").startswith(("#", "javascript:"))
    return f"{address} {node.text()}" if address and node.tag in ("a", "span") and leads_nowhere else None


JOIN = CodeDecoder(
    "concatenated",
    ".join(",
    re.compile(rf"\[{STRING}(?:,{STRING})++\](?:\.reverse\(\))?\.join\({STRING}\)"),
    _decode_join,
)
MAIL_FUNCTION = CodeDecoder(
    "concatenated",
    "(",
    re.compile(rf"(?:[mM]ail|[sS]pam|MAIL)\w{{0,20}}\({STRING}(?:,{STRING}){{1,3}}\)"),
    _decode_arguments,
)
SPIP = ClickDecoder(
    "concatenated",
    "lancerlien(",
    re.compile(r"""lancerlien\(["']([^"']+)["'],\s*["']([^"']+)["']"""),
    lambda call: f"{call[1]}@{call[2]}",
)
DATA_PARTS = ElementDecoder("concatenated", "data-domain", "[data-domain]", _decode_data_parts)
