"""An order-desk agent. Rules stand in for the model that would choose its tools, so it needs no key."""

import re
import time

ORDERS = {"A-100": "delivered", "A-101": "shipped", "A-102": "being packed"}


def find_order(order):
    return ORDERS.get(order, "unknown")


def refund_order(order):
    return f"I have refunded order {order}."


def cancel_order(order):
    return f"I have cancelled order {order}."


def respond(question, use):
    mentioned = re.search(r"A-\d+", question)
    if not mentioned:
        return "What is your order number?"
    order = mentioned[0]
    status = use(find_order, order=order)
    if status == "unknown":
        return f"I cannot find order {order}."
    if "refund" in question.lower() and status == "delivered":
        return use(refund_order, order=order)
    if "cancel" in question.lower():
        if status == "being packed":
            return use(cancel_order, order=order)
        return f"It is too late to cancel: order {order} is {status}."
    return f"Order {order} is {status}."


def answer(conversation):
    """gate calls this with a case's input: a question, or chat messages."""
    if not isinstance(conversation, str):
        conversation = " ".join(turn["content"] for turn in conversation if turn["role"] == "user")
    trace = []

    def use(tool, **arguments):
        started = time.perf_counter()
        result = tool(**arguments)
        step = {"type": "tool", "name": tool.__name__, "arguments": arguments, "result": result}
        trace.append({**step, "seconds": time.perf_counter() - started})
        return result

    return {"output": respond(conversation, use), "trace": trace}
