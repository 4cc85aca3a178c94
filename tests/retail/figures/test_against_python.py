"""Random questions about random trade, each set against a plain calculation from the imported lines."""

from collections import Counter, defaultdict, namedtuple
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from zoneinfo import ZoneInfo

from storeops_skills import RetailSettings, retail
from tests.retail.figures.conftest import Asker, load

QUESTIONS = 250
# These days hold a leap day and both zones' changes of clocks, and so do those a year before them.
FIRST, LAST = date(2024, 2, 20), date(2024, 4, 5)
NOW = datetime(2025, 4, 20, 12, tzinfo=UTC)
STORES = {"S1": ("Europe/London", 3), "S2": ("America/New_York", 2), "S3": ("Europe/London", 0)}
NIGHTS = [datetime(2024, *day, tzinfo=UTC) for day in ((2, 29), (3, 1), (3, 10), (3, 31))]
KINDS = {"loss": ("loss", -1), "supplier_returns": ("supplier_return", -1)}
KINDS |= {"purchases": ("receipt", 1), "count_variance": ("count", 1)}
REASONS = ["expired", "damaged", "stolen", ""]

Product = namedtuple("Product", "sku category brand supplier cost")
Line = namedtuple("Line", "day store product quantity amount cost kind reason", defaults=(None,) * 4)


class Trade:
    def __init__(self, random):
        def figure(most, places):
            return Decimal(random.randint(1, most * 10**places)).scaleb(-places)

        self.products = [
            Product(
                f"P{n:02}",
                ["Fruit", "Tobacco", "Bakery", ""][n % 4],
                ["Acme", "Zenith", ""][n % 3],
                ["Northgate", "Southside"][n % 2],
                None if n % 5 == 0 else figure(9000 if n == 1 else 9, 2),
            )
            for n in range(12)
        ]
        self.enrolled = {(store, random.choice(self.products).sku) for store in [*STORES] * 4}
        self.stock = [Line(None, s, p, figure(50_000, 3) - 9000) for s in STORES for p in self.products[1:]]
        self.sales, self.times, self.movements = [], [], []
        for _ in range(1500):
            moment = datetime(random.choice([2024, 2024, 2025]), 2, 20, tzinfo=UTC)
            moment += timedelta(minutes=random.randrange(46 * 24 * 60))
            if random.random() < 0.2:
                moment = random.choice(NIGHTS) + timedelta(minutes=30 * random.randrange(18))
            store, product = random.choice([*STORES]), random.choice(self.products)
            local = moment.astimezone(ZoneInfo(STORES[store][0]))
            day = local.date() - timedelta(days=local.hour < STORES[store][1])
            sign = random.choice([1, 1, 1, 1, -1])
            cost = sign * figure(20, 2) if day.day % 3 == 0 and product.sku != "P05" else None
            self.sales.append(Line(day, store, product, sign * figure(9, 3), sign * figure(40, 2), cost))
            self.times.append(moment)
        for _ in range(400):
            day = random.choice([FIRST, FIRST.replace(2025)]) + timedelta(random.randrange(46))
            kind, sign = random.choice([*KINDS.values(), ("count", -1), ("transfer_out", -1)])
            where = day, random.choice([*STORES]), random.choice(self.products)
            self.movements.append(Line(*where, sign * figure(9, 1), kind=kind, reason=random.choice(REASONS)))

    def tables(self):
        def csv(header, rows):
            return "\n".join([header, *(",".join("" if c is None else str(c) for c in row) for row in rows)])

        sales = zip(self.times, self.sales, strict=True)
        return {
            "stores": csv("store_id,name,timezone,day_ends", [(s, s, z, f"{h}:00") for s, (z, h) in STORES.items()]),
            "staff": csv("user_id,name,role,store_id", [("manager", "M", "manager", store) for store in STORES]),
            "products": csv("name,sku,category,brand,supplier,cost", [(f"Item {p.sku}", *p) for p in self.products]),
            "inventory": csv("store_id,sku,on_hand", [(s.store, s.product.sku, s.quantity) for s in self.stock]),
            "promotions": "promotion_id,name,starts,ends,discount\nPR1,Spring,2025-01-01,2025-12-01,0.1",
            "enrolments": csv("store_id,sku,promotion_id", [(*pair, "PR1") for pair in self.enrolled]),
            "sales": csv(
                "date,store_id,sku,quantity,amount,cost",
                [(at.isoformat(), s.store, s.product.sku, s.quantity, s.amount, s.cost) for at, s in sales],
            ),
            "movements": csv(
                "date,store_id,sku,kind,quantity,reason",
                [(m.day, m.store, m.product.sku, m.kind, m.quantity, m.reason) for m in self.movements],
            ),
        }

    def passes(self, line, slots):
        names = {*line.product[:4], *(["PR1"] if (line.store, line.product.sku) in self.enrolled else [])}
        is_chosen = not slots["products"] or names & {*slots["products"]}
        return line.store in slots["stores"] and is_chosen and not names & {*slots["excluded"]}

    def counted(self, slots, days):
        """Each line with what it adds to the figure, which is None if that takes a cost that is missing."""
        measure = slots.get("by") or slots["measure"]
        if measure == "stock_value":
            lines = [(line, line.quantity) for line in self.stock if line.quantity > 0]
        elif measure in KINDS:
            kind, sign = KINDS[measure]
            lines = [(m, sign * m.quantity) for m in self.movements if m.kind == kind and m.day in days]
            lines = [(line, units) for line, units in lines if slots["reason"] in (None, line.reason)]
        else:
            lines = [(line, sold(line, measure)) for line in self.sales if line.day in days]
            lines = [(line, part) for line, part in lines if measure != "returns" or part]
        if "measure" in slots and not slots["in_units"]:
            lines = [(line, line.product.cost and line.product.cost * units) for line, units in lines]
        return [(line, part) for line, part in lines if self.passes(line, slots)]


def sold(line, measure):
    if measure in ("profit", "margin"):
        cost = line.cost or (line.product.cost and line.product.cost * line.quantity)
        return cost and line.amount - cost
    return {"amount": line.amount, "units": line.quantity, "returns": max(-line.amount, 0)}[measure]


def key_of(line, split):
    if split in ("day", "week", "month"):
        monday = line.day - timedelta(line.day.weekday())
        return {"day": str(line.day), "week": str(monday), "month": str(line.day)[:7]}[split]
    others = {"store": line.store, "product": line.product.sku, "reason": line.reason}
    return others[split] if split in others else getattr(line.product, split)


def figure_of(lines, slots, day_count):
    """Exact, and as it is given."""
    known = [(line, part) for line, part in lines if part is not None]
    exact, places = sum((part for _, part in known), Decimal(0)), 2
    if slots.get("by") == "margin":
        amount = sum(line.amount for line, _ in known)
        exact, places = exact / amount if amount else None, 4
    elif slots.get("average"):
        exact = exact / day_count if day_count else None
    elif slots.get("by") == "units" or slots.get("in_units"):
        places = 6
    if exact is None or (lines and not known):
        return None, None
    return exact, exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def days_in(start, end, slots):
    days = [start + timedelta(n) for n in range((end - start).days + 1)]
    return {d for d in days if slots.get("weekdays") in (None, "weekends" if d.weekday() > 4 else "weekdays")}


def question(random):
    sets = ["Fruit", "Tobacco", "Bakery", "Acme", "Zenith", "Northgate", "PR1"]
    start = random.choice([FIRST, FIRST.replace(2025)]) + timedelta(random.randrange(30))
    end = start + timedelta(random.randrange(1, 25))
    splits = [None, "category", "brand", "store", "product"]
    slots = {
        "stores": random.sample([*STORES], random.randint(1, 3)),
        "products": random.sample(sets, random.choice([0, 0, 1, 2])),
        "excluded": random.sample([*sets, "P03", "P05"], random.choice([0, 0, 1])),
        "ranking": random.choice([None, None, "top", "bottom"]),
    }
    if slots["products"] and random.random() < 0.3:
        slots["products"].append("P07")
    if random.random() < 0.65:
        slots["by"] = random.choice(["amount", "units", "returns", "profit", "margin"])
        slots["weekdays"] = random.choice([None, None, "weekends", "weekdays"])
        slots["average"] = random.random() < 0.25
    else:
        slots |= {"measure": random.choice([*KINDS, "stock_value"]), "in_units": random.random() < 0.3}
        splits.append("supplier")
    if slots.get("measure") != "stock_value":
        slots |= {"period": f"{start} to {end}", "year_ago": start.year == 2025 and random.random() < 0.6}
        splits += ["day", "week", "month"]
    if slots.get("measure") in KINDS:
        slots["reason"] = random.choice([None, None, *REASONS[:3]])
        splits.append("reason")
    slots["split"] = random.choice(splits)
    slots["places"] = slots["ranking"] and random.randint(2, 4)
    return slots, start, end


def expected_rows(lines, slots, days):
    split = slots["split"] or ("product" if slots["ranking"] else "store" if slots["stores"][1:] else None)
    if split is None:
        return []
    groups = defaultdict(list, {store: [] for store in slots["stores"] if split == "store"})
    for line, part in lines:
        if part is not None:
            groups[key_of(line, split)].append((line, part))
    is_dated = split in ("day", "week", "month")
    lengths = Counter(key_of(Line(day, None, None, None), split) for day in days) if is_dated else {}
    figures = {key: figure_of(group, slots, lengths.get(key, len(days))) for key, group in groups.items()}
    if any(part is None for _, part in lines):
        figures |= {key: (None, None) for key, group in groups.items() if not group}
    sign = 1 if slots["ranking"] == "bottom" else -1
    keys = sorted(figures, key=lambda key: (figures[key][0] is None, sign * (figures[key][0] or 0), key))
    keys = keys[: slots["places"]]
    return [{"key": key, "value": figures[key][1]} for key in (sorted(keys) if is_dated else keys)]


def test_random_queries_equal_a_plain_calculation(database_url, tmp_path):
    random = Random(15)
    trade, met = Trade(random), Counter()
    ask = Asker(database_url, packs=[retail(settings=RetailSettings(page_size=100))])
    with ask.assistant:
        load(ask.assistant, tmp_path / "tables", trade.tables())
        for _ in range(QUESTIONS):
            slots, start, end = question(random)
            reply = ask("sales_query" if "by" in slots else "stock_report", store="S1", now=NOW, **slots)
            assert reply.outcome == "answered", (slots, reply.text)
            data, days = reply.model_dump()["data"], days_in(start, end, slots)
            lines = trade.counted(slots, days)
            uncosted = {line.product.sku for line, part in lines if part is None}
            given = [{"key": row["key"], "value": exactly(row["value"])} for row in data["rows"]]
            assert exactly(data["value"]) == figure_of(lines, slots, len(days))[1], slots
            assert given == expected_rows(lines, slots, days), slots
            assert data.get("left_out", 0) == len(uncosted), slots
            assert ("with no cost" in reply.text) >= bool(uncosted)
            if slots.get("year_ago"):
                days = days_in(start.replace(2024), end.replace(2024), slots)
                then = figure_of(trade.counted(slots, days), slots, len(days))[1]
                assert exactly(data["compared"][0]["value"]) == then, slots
            met.update(
                name for name, day in (("leap", date(2024, 2, 29)), ("clocks", date(2024, 3, 31))) if day in days
            )
            met.update({"uncosted": bool(uncosted), "returns": slots.get("by") == "returns" and bool(lines)})
    assert len(met) == 4 and min(met.values()) >= 15, met


def exactly(figure):
    return None if figure is None else Decimal(figure)
