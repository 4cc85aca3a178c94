"""Sheets with columns for each location, and which store each location is."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from unicodedata import normalize

from storeops import InvalidInput
from storeops_skills.exchange.headers import Header, find_headers
from storeops_skills.exchange.known import Known
from storeops_skills.exchange.layouts import INVENTORY, LAYOUTS, PRODUCTS
from storeops_skills.exchange.report import quoted
from storeops_skills.exchange.systems import Export


def system_headers(export: Export) -> list[Header]:
    """The table that a system's export holds, and after its products their stock at each location."""
    system, options = export.system, export.options
    if not system.columns:
        mapping = {**system.mapping, **(options.mapping or {})}
        return find_headers([export.sheet], replace(options, table=system.table, mapping=mapping), bracketed_headers)
    layout, places = LAYOUTS[system.table], {column: found[-1] for column, found in export.sources.items()}
    first = Header(export.sheet, export.row, layout, options, True, export=export)
    own = replace(first, fixed={column: at for column, at in places.items() if column in layout.kinds})
    if "sku" not in own.given:
        raise InvalidInput(f"{export.sheet.label} is a {system.name} without its SKU column. Export it again with it.")
    if layout not in (PRODUCTS, INVENTORY):
        return [own]
    headers = [own] if layout is PRODUCTS else []
    shared = {column: at for column, at in places.items() if column in INVENTORY.kinds and column != "price"}
    for location, sources in (export.locations or {"": {}}).items():
        stock = shared | {column: found[-1] for column, found in sources.items()}
        stock |= {"listed": [*switches][-1]} if (switches := export.switches(location)) else {}
        if "on_hand" in stock or location or options.store is not None:
            headers += _counted_or_not(replace(first, layout=INVENTORY, location=location), stock)
    if not headers:
        raise InvalidInput(f"{export.sheet.label} is a {system.name} without its quantities. Export it again.")
    if any("store_id" in header.missing for header in headers):
        raise InvalidInput(f"{export.sheet.label} is a {system.name}. Say whose stock it holds with --store.")
    return headers


def bracketed_headers(headers: list[Header]) -> list[Header]:
    """Stock under `Stock (North)`, `Stock (South)` and the like, which would otherwise be one column twice."""
    *others, stock = headers
    if stock.layout is not INVENTORY or len(stock.rivals("on_hand")) < 2 or "store_id" in stock.places:
        return headers
    names = {at: _in_brackets(cell) for at, cell in enumerate(stock.cells)}
    locations = [names[place] for place in stock.rivals("on_hand")]
    if not all(locations) or len(set(locations)) < len(locations):
        return headers
    claims = replace(stock, ceded="").claims
    shared = {column: at for column, at in stock.places.items() if names[at] not in locations}
    located = []
    for location in locations:
        own = {column: at for column, found in claims.items() for _, at in found if names[at] == location}
        if "price" in own:
            own["store_price"] = own.pop("price")
        located += _counted_or_not(replace(stock, location=location), shared | own)
    for at, products in enumerate(others):
        chain = {c: [each for _, each in found if names[each] not in locations] for c, found in products.claims.items()}
        others[at] = replace(products, fixed={column: found[0] for column, found in chain.items() if found})
    return [*others, *located]


def in_stores(headers: list[Header], known: Known, named: Iterable[str], note: Callable[[str], None]) -> list[Header]:
    """The headers with each location's store. `named` are the locations that a system's rows name."""
    options, label = headers[0].options, headers[0].sheet.label
    locations = list(dict.fromkeys([*(header.location for header in headers if header.location), *named]))
    stores = {location: known.store_named(location, options) for location in locations}
    if options.store is not None and locations:
        _give_store(stores, options.store, label)
    if strangers := [location for location, store_id in stores.items() if store_id is None]:
        advice = f'Say which it is with --location "{strangers[0]}=STORE_ID"'
        if len(strangers) == len(stores):
            one = ", or with --store" if len(stores) == 1 else ""
            raise InvalidInput(f"{label}: no store is named {' or '.join(map(quoted, strangers))}. {advice}{one}.")
        note(f"{label}: locations not read, as no store has their name: {', '.join(map(quoted, strangers))}. {advice}.")
    taken = [store_id for store_id in stores.values() if store_id]
    if len(set(taken)) < len(taken) and headers[-1].layout is INVENTORY:
        raise InvalidInput(f"{label}: two locations are one store. Leave one out with --location THEIRS=.")
    if taken:
        note(f"{label}: " + ", ".join(f"{quoted(name)} is store {id_}" for name, id_ in stores.items() if id_) + ".")
    known.locations = {location: store_id or "" for location, store_id in stores.items()}
    return [
        replace(header, options=replace(options, store=stores[header.location])) if header.location else header
        for header in headers
        if not header.location or stores[header.location]
    ]


def _give_store(stores: dict[str, str | None], store: str, label: str) -> None:
    """A file's only location is the store that the user names."""
    if len(stores) == 1:
        ((location, found),) = stores.items()
        if found not in (None, store):
            raise InvalidInput(
                f"{label} is for {quoted(location)}, which is not the store {quoted(store)}. Leave out --store, "
                f'or give --location "{location}={store}".'
            )
        stores[location] = store


def _counted_or_not(header: Header, places: dict[str, int]) -> list[Header]:
    """A product whose stock is not tracked is still on sale, at its price."""
    count = places.get("on_hand")
    rest = {column: at for column, at in places.items() if column != "on_hand"}
    counted = [] if count is None else [replace(header, fixed=places, needs=(count,))]
    details = tuple(at for column, at in rest.items() if column in ("listed", "store_price"))
    return counted + ([replace(header, fixed=rest, needs=details, lacks=count, is_uncounted=True)] if details else [])


def _in_brackets(header: str) -> str:
    found = re.search(r"[(\[](.+)[)\]]", normalize("NFKC", header))
    return found[1].strip() if found else ""
