"""What Tryton itself shows, read as its administrator."""

DAY_TO_DAY = [("id", ">", 2)]  # The first two counts are the opening stock.


def purchases(tryton):
    fields = "state", "party.name", "warehouse.code", "lines.product.code", "lines.quantity", "lines.unit_price"
    return [(*row[:-1], list(map(float, row[-1]))) for row in tryton.rows("purchase.purchase", *fields)]


def purchase_moves(tryton):
    return sorted(tryton.rows("stock.move", "state", "quantity", where=[("origin", "like", "purchase.line,%")]))


def deliveries(tryton):
    return tryton.rows("stock.shipment.in", "state", "supplier.name", "incoming_moves.quantity")


def shipments(tryton):
    fields = "state", "from_location.name", "to_location.name", "outgoing_moves.quantity"
    return tryton.rows("stock.shipment.internal", *fields)


def counts(tryton):
    fields = "state", "location.name", "lines.product.code", "lines.expected_quantity", "lines.quantity"
    return tryton.rows("stock.inventory", *fields, where=DAY_TO_DAY)


def held(tryton, sku, place="Tideview storage"):
    product, location = tryton.id_of("product.product", code=sku), tryton.id_of("stock.location", name=place)
    return tryton.call("product.product", "read", [product], ["quantity"], locations=[location])[0]["quantity"]
