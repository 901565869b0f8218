"""The commands as tools for agents, served by `refkeeper mcp` (`server`) and registered with jupyter-ai (`jupyter`)."""
