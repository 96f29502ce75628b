"""Does with the Python SDK what sdk.ts does with the TypeScript ones.

Usage: python sdk.py TARGET
"""

import asyncio
import json
import sys
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def client_of(target: dict[str, Any]) -> Client:
    if "url" not in target:
        return Client(StdioServerParameters(**target))
    http = httpx2.AsyncClient(headers=target["headers"], timeout=60, trust_env=False)
    return Client(streamable_http_client(target["url"], http_client=http))


async def relay(target: dict[str, Any]) -> None:
    async with client_of(target) as client:
        tools = [{"name": tool.name} for tool in (await client.list_tools()).tools]
        print(json.dumps({"revision": client.protocol_version, "tools": tools}), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            result = await client.call_tool(**json.loads(line))
            print(result.model_dump_json(by_alias=True, exclude_unset=True), flush=True)


if __name__ == "__main__":
    asyncio.run(relay(json.loads(sys.argv[1])))
