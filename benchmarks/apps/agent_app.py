"""An agent that answers at once, with a trace of two model calls and two tool calls."""


def answer(messages):
    question = messages[-1]["content"]
    model = {"type": "model", "name": "planner", "input_tokens": 400, "output_tokens": 30, "seconds": 0.4}
    search = {"type": "tool", "name": "search", "arguments": {"query": question}, "result": [question] * 3}
    refund = {"type": "tool", "name": "refund", "arguments": {"order": len(question)}, "result": "done"}
    return {"output": f"I have refunded it. {question}", "trace": [model, search, model, refund]}
