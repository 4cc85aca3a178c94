"""Exports as shop systems write them."""

import pytest

SHOPIFY = (
    "Handle,Title,Body (HTML),Vendor,Product Category,Type,Option1 Name,Option1 Value,Option2 Value,Variant SKU,"
    "Variant Inventory Qty,Variant Price,Variant Barcode,Image Src,Status\n"
    'jam,Small Batch Jam,<p>Figs &amp; lime</p>,Orchard,"Food, Drink > Spreads",'
    ",Size,Small,Fig,'007,4,3.00,,a.png,active\n"
    "jam,,,,,,,Large,Fig,,2,5.00,'012345678905,,\n"
    "jam,,,,,,,Huge,Fig,,,9.00,,,\n"
    "jam,,,,,,,,,,,,,b.png,\n"
    "mug,Mug,,,,Kitchen,Title,Default Title,,007,1,6.00,,,draft\n"
)
WOO = (
    "ID,Type,SKU,Name,Published,Date sale price ends,In stock?,Stock,Sale price,Regular price,Categories,Parent,"
    "Attribute 1 value(s),Attribute 2 value(s)\n"
    "8,variation,CAP-R,Cap - Red,1,,1,3,7,9,,id:7,Red,\n"
    '7,variable,,Cap,1,,1,12,,,"Wear, Wear > Hats",,"Red, Blue",\n'
    '9,"variation, virtual",,Cap,1,2020-01-01 23:59:59,1,parent,5,9,,id:7,Blue,XL\n'
    "10,simple,PIN,Pin,'-1,,1,'-2,,1,Wear,,\"Tin, Brass\",\n"
)
SQUARE = (
    "Token,Item Name,Variation Name,SKU,Price,Archived,Enabled One,Current Quantity One,New Quantity One,Price One,"
    "Enabled Dock,Current Quantity Dock,New Quantity Dock,Price Dock\n"
    "TA,Latte,Regular,L1,3.00,N,Y,5,,3.00,N,1,,\n"
    "TB,Latte,Large,,4.00,N,Y,2,7,,Y,,,4.50\n"
    "TC,Bun,Regular,,variable,Y,Y,No,,,Y,3,,\n"
)
LOYVERSE = (
    "Handle,SKU,Name,Category,Option 1 value,Cost,SKU of included item,Track stock,"
    "Available for sale [Kiosk],Price [Kiosk],In stock [Kiosk],Low stock [Kiosk]\n"
    "ink,101,Ink,Art,Blue,1,,Y,Y,2.50,4.000,1\n"
    "ink,102,,,Black,1,,Y,N,variable,0.000,\n"
    "set,103,Ink set,Art,,2,101,N,Y,4.50,,\n"
    ",,,,,,102,,,,,\n"
)
STOCK = "store_id,sku,on_hand,listed,price"


def added(chain, columns):
    return [row for row in chain.rows("products", f"sku,{columns}") if row[:3] not in ("P1,", "P2,")]


def test_shopify_variants_take_their_parents_details_and_each_keep_a_code(every_chain):
    for _ in range(2):
        report = every_chain.load("export.csv", SHOPIFY, store="S1")
        assert added(every_chain, "name,price,category,brand,description") == [
            "007,Small Batch Jam Small Fig,3.00,Spreads,Orchard,Figs & lime",
            "012345678905,Small Batch Jam Large Fig,5.00,Spreads,Orchard,Figs & lime",
            "jam/Huge/Fig,Small Batch Jam Huge Fig,9.00,Spreads,Orchard,Figs & lime",
            "mug,Mug,6.00,Kitchen,,",
        ]
    assert every_chain.rows("inventory", "sku,on_hand,listed") == [
        "007,4,true", "012345678905,2,true", "jam/Huge/Fig,0,true", "mug,1,false",
    ]  # fmt: skip
    assert report.systems == {"export.csv": "Shopify product export"}
    assert "read as a Shopify product export" in str(report)
    assert "row 6: products that share the code '007'" in str(report)


def test_shopifys_newer_headers_and_a_file_without_stock(chain):
    chain.load("a.csv", "Title,URL handle,SKU,Option1 value,Price\nOil,oil,O1,1L,8\n,oil,O2,2L,14\n")
    assert added(chain, "name,price") == ["O1,Oil 1L,8.00", "O2,Oil 2L,14.00"]
    assert chain.rows("inventory", "sku") == []


@pytest.mark.parametrize(
    "stock",
    [
        "Location,On hand (current),On hand (new)\njam,Small Batch Jam,Large,Fig,,One,8,\n"
        "jam,,Large,Fig,,Two,1,9\njam,,Huge,Fig,,Two,not stocked,\njam,,Huge,Fig,,Depot,50,\n",
        "COO,One,Two,Depot\njam,Small Batch Jam,Large,Fig,,,8,9,\njam,,Huge,Fig,,,,not stocked,50\n",
    ],
)
def test_shopify_stock_finds_a_product_with_no_sku_by_its_name(chain, stock):
    chain.load("export.csv", SHOPIFY, store="S1")
    report = chain.load("inventory_export.csv", "Handle,Title,Option1 Value,Option2 Value,SKU," + stock)
    assert {"S1,012345678905,8", "S2,012345678905,9"} < set(chain.rows("inventory", "store_id,sku,on_hand"))
    assert report.rows == {"inventory": 2} and "no store has their name: 'Depot'" in str(report)


def test_woocommerce_variations_find_their_parent_and_only_running_sales_count(chain):
    report = chain.load("wc.csv", WOO, store="S2")
    assert added(chain, "name,price,category") == [
        "CAP-R,Cap - Red,9.00,Hats",
        "PIN,Pin,1.00,Wear",
        "id:9,Cap Blue XL,9.00,Hats",
    ]
    assert chain.rows("inventory", STOCK) == ["S2,CAP-R,3,true,7.00", "S2,PIN,-2,false,", "S2,id:9,0,true,"]
    assert "row 3: skipped parents" in str(report)


def test_square_locations_are_stores_by_name_or_by_the_users_word(every_chain):
    every_chain.load("stock.csv", "store_id,sku,on_hand\nS2,P1,1\n")
    every_chain.load("catalog.csv", SQUARE, locations={"dock": "S2"})
    assert added(every_chain, "name,price") == ["L1,Latte Regular,3.00", "TB,Latte Large,4.00", "TC,Bun,"]
    assert every_chain.rows("inventory", STOCK) == [
        "S1,L1,5,true,", "S1,TB,7,true,", "S1,TC,0,false,",
        "S2,L1,1,false,", "S2,P1,1,true,", "S2,TB,0,true,4.50", "S2,TC,3,false,",
    ]  # fmt: skip


def test_a_blank_count_keeps_the_stock(chain):
    chain.load("items.csv", LOYVERSE, store="S1")
    chain.load("stock.csv", "store_id,sku,on_hand\nS1,103,6\n")
    chain.load("items.csv", store="S1")
    assert added(chain, "name,price,category") == [
        "101,Ink Blue,2.50,Art",
        "102,Ink Black,,Art",
        "103,Ink set,4.50,Art",
    ]
    assert chain.rows("inventory", "sku,on_hand,listed,reorder_point") == [
        "101,4,true,1",
        "102,0,false,",
        "103,6,true,",
    ]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            LOYVERSE,
            {},
            """no store is named 'Kiosk'. Say which it is with --location "Kiosk=STORE_ID", or with --store""",
        ),
        (LOYVERSE.replace("Kiosk", "Two"), {"store": "S1"}, "is for 'Two', which is not the store 'S1'"),
        (SQUARE, {"locations": {"Dock": "S1"}}, "two locations are one store"),
        (SQUARE, {"locations": {"Dock": "S9"}}, "--location names the unknown store 'S9'"),
        (SQUARE.replace("4.50", "lots"), {"locations": {"Dock": "S2"}}, "row 3, column Price Dock: 'lots' is not"),
        (SHOPIFY, {}, "is a Shopify product export. Say whose stock it holds with --store"),
    ],
)
def test_what_cannot_be_placed_is_refused_in_the_files_own_words(chain, content, options, message):
    assert message in chain.refusal("export.csv", content, **options)


def test_square_sales_are_net_and_find_products_by_name(chain):
    chain.load("catalog.csv", SQUARE)
    chain.load("stores.csv", "store_id,day_ends\nS1,03:00\n")
    report = chain.load(
        "items.csv",
        "Date,Time,Item,Qty,Price Point Name,SKU,Gross Sales,Discounts,Net Sales,Event Type,Location\n"
        "2026-03-02,10:00:00,Latte,3,Large,,$12.00,-$2.00,$10.00,Payment,One\n"
        "2026-03-03,01:00:00,Latte,1,Large,,-$4.00,$0.00,-$4.00,Refund,One\n"
        "2026-03-03,09:00:00,Bun,1,Regular,,$2.00,$0.00,$2.00,Payment,One\n"
        "2026-03-03,09:00:00,Custom Amount,1,,,$5.00,$0.00,$5.00,Payment,One\n",
    )
    assert chain.rows("sales", "date,sku,quantity,amount,returned_amount") == [
        "2026-03-02,TB,2,6.00,4.00", "2026-03-03,TC,1,2.00,0.00",
    ]  # fmt: skip
    assert "row 5: skipped amounts that were rung up with no product" in str(report)


def test_loyverse_receipts_leave_out_the_cancelled(chain):
    chain.load(
        "receipts.csv",
        "Date,Receipt number,Receipt type,SKU,Item,Quantity,Gross sales,Net sales,Cost of goods,Store,Status\n"
        "25/03/2026 10:00,1,Sale,P1,Tea,4,14,13,4,Kiosk,Closed\n"
        "25/03/2026 11:00,2,Sale,P1,Tea,9,30,30,9,Kiosk,Cancelled\n"
        "25/03/2026 12:00,3,Refund,P1,Tea,1,3.5,3.5,1,Kiosk,Closed\n",
        store="S2",
    )
    assert chain.rows("sales", "store_id,quantity,amount,cost") == ["S2,3,9.50,3.00"]


def test_a_chinese_till_gives_packs_and_tells_one_name_apart_by_size(chain):
    report = chain.load(
        "goods.csv",
        "填表须知\n名称*,规格,颜色,类别名称,基本单位*,副单位,基本条码*,比例,零售价,仓库1\n"
        "汽水,330ml,,饮料,瓶,箱,71,24,3,9\n汽水,2L,,饮料,瓶,,72,,8,9\n毛巾,大号,白,家纺,条,,73,,时价,9\n",
    )
    assert added(chain, "name,category,packs,price") == [
        "71,汽水 330ml,饮料,箱=24,3.00",
        "72,汽水 2L,饮料,,8.00",
        "73,毛巾,家纺,,",
    ]
    assert report.systems == {"goods.csv": "jshERP product list"} and "inventory" not in report.rows


def test_any_sheet_may_have_columns_for_each_store_or_name_its_stores(chain):
    chain.load("a.csv", "sku,name,price,Stock (One),Stock (S2),Price (S2)\nP1,Tea,4,1,2,5\nP2,Rice,12,,3,\n")
    assert chain.rows("inventory", STOCK) == ["S1,P1,1,true,", "S2,P1,2,true,5.00", "S2,P2,3,true,"]
    assert chain.rows("products", "price") == ["4.00", "12.00"]
    chain.load("b.csv", "门店,货号,库存\none,P2,8\n")
    assert "S1,P2,8,true," in chain.rows("inventory", STOCK)


def test_a_total_under_an_export_is_skipped(chain):
    report = chain.load("items.csv", LOYVERSE + "Total,306,,,,4,,,,,4,\n", store="S1")
    assert report.rows["products"] == 3 and "row 6: skipped the total" in str(report)
