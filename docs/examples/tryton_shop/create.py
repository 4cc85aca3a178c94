"""Make a Tryton database that holds a small invented shop: `python create.py FOLDER` writes FOLDER/shop.sqlite.

Run it with the packages of requirements.txt. The passwords are public, so serve it on this machine alone.
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

PASSWORD = "invented-shop"
MODULES = ("product", "stock", "purchase", "sale")
GROUPS = (
    "stock.group_stock",
    "stock.group_stock_admin",
    "stock.group_stock_cancellation",
    "purchase.group_purchase",
    "purchase.group_purchase_admin",
    "sale.group_sale",
)
STORES = {"S01": "Tideview", "S02": "Maple Bridge"}
PRODUCTS = [
    # code, name, category, supplier, unit, is bought by the case, cost, price, barcode
    ("D001", "Lemon Soda", "Drinks", "Fizzvale", "u", True, "2.40", "4.00", "2000000000015"),
    ("D002", "Orange Juice", "Drinks", "Fizzvale", "u", False, "5.00", "8.50", "2000000000022"),
    ("M001", "Whole Milk", "Dairy", "Meadowgate", "u", False, "7.20", "11.00", "2000000000039"),
    ("M002", "酸奶", "Dairy", "Meadowgate", "u", False, "3.10", "5.50", "2000000000046"),
    ("F001", "Apples", "Fruit", "Meadowgate", "kg", False, "6.00", "9.80", ""),
]


def activate(folder):
    os.environ.update(TRYTOND_DATABASE__URI="sqlite://", TRYTOND_DATABASE__PATH=str(folder))
    (folder / "shop.sqlite").touch()
    (folder / "password").write_text(PASSWORD)
    admin = [sys.executable, "-m", "trytond.cli.admin", "--database", "shop", "--email", "admin@example.com"]
    environment = os.environ | {"TRYTONPASSFILE": str(folder / "password")}
    subprocess.run([*admin, "--update", *MODULES, "--activate-dependencies"], env=environment, check=True)


def fill():
    # Tryton reads its settings when it is imported.
    from proteus import Model, config
    from trytond.modules.account.tests.tools import create_chart, get_accounts
    from trytond.modules.company.tests.tools import create_company, get_company

    context = config.set_trytond("sqlite:///shop").context

    def new(model, **values):
        record = Model.get(model)(**values)
        record.save()
        return record

    def one(model, **values):
        return Model.get(model).find([(name, "=", value) for name, value in values.items()])[0]

    yuan = new("currency.currency", name="Yuan", code="CNY", symbol="¥")
    create_company(new("party.party", name="Invented Stores"), yuan)
    company = get_company()
    company.timezone = "Asia/Shanghai"
    company.save()
    create_chart(company)
    accounts = get_accounts(company)
    booked_as = {"account_expense": accounts["expense"], "account_revenue": accounts["revenue"]}
    goods = new("product.category", name="Goods", accounting=True, **booked_as)

    lost = new("stock.location", name="Lost and found", type="lost_found")
    warehouses = []
    for code, name in STORES.items():
        zones = {
            f"{zone}_location": new("stock.location", name=f"{name} {zone}", type="storage")
            for zone in ("input", "output", "storage")
        }
        warehouses.append(
            new("stock.location", name=name, code=code, type="warehouse", lost_found_location=lost, **zones)
        )

    piece = one("product.uom", symbol="u")
    case = new("product.uom", name="Case", symbol="case", category=piece.category, factor=24, rounding=1, digits=0)
    categories = {name: new("product.category", name=name) for name in {row[2] for row in PRODUCTS}}
    suppliers = {name: new("party.party", name=name) for name in {row[3] for row in PRODUCTS}}
    products = []
    for code, name, category, supplier, symbol, by_the_case, cost, price, barcode in PRODUCTS:
        unit = one("product.uom", symbol=symbol)
        template = Model.get("product.template")(name=name, code=code, type="goods", default_uom=unit)
        template.purchasable = template.salable = True
        template.purchase_uom, template.sale_uom = case if by_the_case else unit, unit
        template.list_price, template.account_category = Decimal(price), goods
        template.categories.append(Model.get("product.category")(categories[category].id))
        offer = template.product_suppliers.new(party=suppliers[supplier], lead_time=timedelta(days=3))
        offer.prices.new(quantity=0, unit_price=Decimal(cost) * (24 if by_the_case else 1))
        template.save()
        [product] = template.products
        product.cost_price = Decimal(cost)
        if barcode:
            product.identifiers.new(type="ean", code=barcode)
        product.save()
        products.append(product)

    for warehouse in warehouses:
        opening = Model.get("stock.inventory")(location=warehouse.storage_location, date=date.today() - timedelta(60))
        for product in products:
            opening.lines.new(product=product, quantity=100)
        opening.click("confirm")

    customer = new("party.party", name="Walk-in customer")
    for days_ago in (2, 3, 4):
        sale = Model.get("sale.sale")(party=customer, sale_date=date.today() - timedelta(days_ago))
        sale.warehouse = warehouses[0]
        for number, product in enumerate(products[:3]):
            sale.lines.new(product=product, quantity=days_ago + number).unit_price = product.template.list_price
        sale.click("quote")
        sale.click("confirm")

    user = Model.get("res.user")(name="storeops", login="storeops", password=PASSWORD)
    user.companies.append(get_company())
    user.company = company
    while user.groups:
        user.groups.pop()
    for group in GROUPS:
        user.groups.append(Model.get("res.group")(Model.get("ir.model.data").get_id(group, context)))
    user.save()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        activate(Path(scratch))
        fill()
        # Renamed last, so that a shop that is there is whole.
        unfinished = Path(sys.argv[1]) / "shop.unfinished"
        with closing(sqlite3.connect(f"{scratch}/shop.sqlite")) as made, closing(sqlite3.connect(unfinished)) as kept:
            made.backup(kept)
        unfinished.replace(unfinished.with_suffix(".sqlite"))
