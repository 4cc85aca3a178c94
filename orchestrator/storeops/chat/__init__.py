"""The assistant as a bot in DingTalk, WeCom or Feishu: one core, and a thin adapter for each app."""
