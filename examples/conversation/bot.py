"""Books a table. Like many chat apps, it reads only the new message, and remembers the rest by the id."""

import re

bookings = {}


def answer(messages, conversation_id):
    booking, said = bookings.setdefault(conversation_id, {}), messages[-1]["content"]
    if day := re.search(r"\b[A-Z][a-z]+day\b", said):
        booking["day"] = day[0]
    if guests := re.search(r"\d+", said):
        booking["guests"] = guests[0]
    if "day" not in booking:
        return "For which day?"
    if "guests" not in booking:
        return f"For how many people on {booking['day']}?"
    return f"Booked: a table for {booking['guests']} on {booking['day']}."
