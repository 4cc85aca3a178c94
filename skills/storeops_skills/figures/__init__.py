"""Figures of sales and stock: one typed query, and the skills that ask it."""
