"""Writes the name lists in schulcrawler/finders/holders/ from Faker's: pip install faker && python tools/name_lists.py

Importing Faker takes longer than rating a whole site, so the package holds the names and does not depend on it.
"""

from importlib import import_module, metadata
from pathlib import Path

from schulcrawler.finders import holders
from schulcrawler.finders.characters import unaccented

GERMAN = ("de_DE", "de_AT", "de_CH", "de_LI", "de_LU")
# Those of the neighbours and of the largest immigrant groups. Further surnames would mostly add ordinary words.
GIVEN_NAME_LOCALES = (*GERMAN, "en_GB", "en_US", "fr_FR", "it_IT", "nl_NL", "pl_PL", "tr_TR", "hr_HR", "es_ES", "sv_SE")
SURNAME_LOCALES = (*GERMAN, "en_GB", "tr_TR", "pl_PL")


def names(locales: tuple[str, ...], *lists: str) -> list[str]:
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in locales]
    spelled = {unaccented(name) for provider in providers for each in lists for name in getattr(provider, each, ())}
    return sorted(name for name in spelled if len(name) > 2 and name.isascii() and name.isalpha())


folder = Path(holders.__file__).parent
given_names = names(GIVEN_NAME_LOCALES, "first_names", "first_names_female", "first_names_male")
(folder / "given_names.txt").write_text("\n".join(given_names) + "\n")
(folder / "surnames.txt").write_text("\n".join(names(SURNAME_LOCALES, "last_names", "unisex_last_names")) + "\n")
faker = metadata.distribution("faker")
credit = f"given_names.txt and surnames.txt are taken from Faker {faker.version}, https://github.com/joke2k/faker.\n\n"
(folder / "names_licence.txt").write_text(credit + (faker.read_text("licenses/LICENSE.txt") or ""))
