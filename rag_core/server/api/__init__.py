"""The HTTP API, the gate in front of the whole app, and the MCP server."""
