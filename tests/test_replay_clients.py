"""Apps on real model clients, recorded against a provider on loopback and replayed with no key."""

import os
import sys

import pytest
from ci_tools import require_tool_path
from replay_helpers import questions, start_provider, suite

CLIENTS_PYTHON = "model-clients/bin/python"

OPENAI = """
import openai
client = openai.AsyncOpenAI()

async def answer(question):
    ask = {"model": "gpt-4o-mini", "messages": [{"role": "user", "content": question}]}
    await client.embeddings.create(model="text-embedding-3-small", input=question, encoding_format="float")
    whole = (await client.chat.completions.create(**ask)).choices[0].message.content
    stream = await client.chat.completions.create(**ask, stream=True)
    streamed = "".join([chunk.choices[0].delta.content or "" async for chunk in stream])
    last = await client.responses.create(model="gpt-4o-mini", input="The same for every case.")
    return "|".join([whole, streamed, last.output_text])
"""
ANTHROPIC = """
import anthropic
client = anthropic.Anthropic()

def answer(question):
    ask = {"model": "claude-x", "max_tokens": 99, "messages": [{"role": "user", "content": question}]}
    whole = client.messages.create(**ask, system="Be brief.").content[0].text
    with client.messages.stream(**ask) as stream:
        return whole + "|" + stream.get_final_text()
"""
LANGCHAIN = """
from langchain_openai import ChatOpenAI
model = ChatOpenAI(model="gpt-4o-mini")

async def answer(question):
    whole = await model.ainvoke([("system", "Be brief."), ("user", question)])
    return whole.content + "|" + "".join([chunk.content async for chunk in model.astream("Go on.")])
"""
PYDANTIC_AI = """
from pydantic_ai import Agent
agent = Agent("openai:gpt-4o-mini", instructions="Be brief.")

@agent.tool_plain
def stock(item: str) -> str:
    return "7 left"

async def answer(question):
    return (await agent.run(question)).output
"""
NODE = """
import OpenAI from "openai";
import { createInterface } from "node:readline";
const client = new OpenAI();

for await (const line of createInterface({ input: process.stdin })) {
  const ask = { model: "gpt-4o-mini", messages: [{ role: "user", content: JSON.parse(line).input }] };
  let output = (await client.chat.completions.create(ask)).choices[0].message.content + "|";
  for await (const chunk of await client.chat.completions.create({ ...ask, stream: true })) {
    output += chunk.choices[0].delta.content ?? "";
  }
  console.log(JSON.stringify({ output }));
}
"""


@pytest.fixture
def replayed(project, server, monkeypatch):
    """replayed(task) gives the cases of a run that has been checked against the recorded one."""
    model = start_provider(server, monkeypatch)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url.removesuffix("/v1"))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "claude-key-123")

    def run(task, tokens):
        first, calls = project.run(questions(4), **suite(task=task)), len(model.requests)
        assert [case.error or case.status for case in first.cases] == ["pass"] * 4
        for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AZURE_OPENAI_API_KEY"):
            monkeypatch.delenv(name, raising=False)
        second = project.run()
        assert (second.replay.replayed, len(model.requests)) == (calls, calls)
        for old, new in zip(first.cases, second.cases, strict=True):
            said = "|".join(step.result for step in new.trace if step.type == "model" and step.result)
            assert (new.output, said, new.trace, new.tokens) == (old.output, old.output, old.trace, tokens)
        return second.cases

    return run


def function(project, code, python=sys.executable):
    project.file("app.py", code)
    return {"python": "app:answer", "interpreter": str(python)}


def test_openai(project, replayed):
    replayed(function(project, OPENAI), tokens=3307)


@pytest.mark.slow
def test_anthropic(project, replayed):
    cases = replayed(function(project, ANTHROPIC) | {"concurrency": 2}, tokens=2200)
    assert cases[0].trace[0].arguments["messages"][0] == {"role": "system", "content": "Be brief."}


def test_langchain(project, replayed):
    replayed(function(project, LANGCHAIN, require_tool_path(CLIENTS_PYTHON)), tokens=2200)


def test_langchain_on_azure(project, replayed, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", os.environ["ANTHROPIC_BASE_URL"])
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key-123")
    monkeypatch.delenv("OPENAI_BASE_URL")
    code = LANGCHAIN.replace("ChatOpenAI", "AzureChatOpenAI")
    code = code.replace('model="gpt-4o-mini"', 'azure_deployment="mine", api_version="2024-10-21"')
    cases = replayed(function(project, code, require_tool_path(CLIENTS_PYTHON)), tokens=2200)
    assert cases[0].trace[0].name == "mine"


def test_pydantic_ai_with_a_tool(project, replayed):
    for case in replayed(function(project, PYDANTIC_AI, require_tool_path(CLIENTS_PYTHON)), tokens=2200):
        tool = case.trace[1]
        assert (tool.name, tool.arguments, tool.result) == ("stock", {"item": "pen"}, "7 left")


def test_nodes_openai(project, replayed):
    (project.folder / "node_modules").symlink_to(require_tool_path("model-clients/node_modules"))
    project.file("app.mjs", NODE)
    replayed({"command": "node app.mjs", "protocol": "jsonl", "concurrency": 2}, tokens=2200)
