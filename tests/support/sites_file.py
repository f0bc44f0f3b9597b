import json


def sites_file(product, *sites, extra="", **defaults):
    """Each site is a `Website` or a table of options."""
    tables = [("[defaults]", {"out": str(product.out), "delay": 0, **defaults})]
    tables += [("[[site]]", site if isinstance(site, dict) else {"start": site.url}) for site in sites]
    lines = (line for head, table in tables for line in (head, *(f"{k} = {json.dumps(v)}" for k, v in table.items())))
    path = product.folder / "sites.toml"
    path.write_text("\n".join([*lines, extra]))
    return path


def overview(product):
    return json.loads((product.out / "overview.json").read_text())
