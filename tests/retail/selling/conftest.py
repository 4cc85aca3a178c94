from tests.selling import open_shops, shops, shops_file  # noqa: F401
