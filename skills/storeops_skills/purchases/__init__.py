"""Orders from suppliers: what to order, the order, and its delivery."""
