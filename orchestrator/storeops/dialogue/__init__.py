"""What a conversation holds, and what a message does to it. Nothing here knows any wording."""
