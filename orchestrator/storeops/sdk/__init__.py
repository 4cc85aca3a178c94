"""What a pack is written against."""
