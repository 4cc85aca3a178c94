"""What needs doing today: on request, and sent to each manager."""
