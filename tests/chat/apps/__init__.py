"""Servers on this machine that speak each app's protocol, as its SDK and documents describe it."""
