"""Each skill as an MCP tool, for a retailer's other agents. It needs the `mcp` extra."""
