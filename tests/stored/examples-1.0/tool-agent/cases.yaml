- id: status
  input: Where is order A-101?
  expected: shipped
  expected_tools: [find_order]
- id: refund
  input: Order A-100 arrived broken. Please refund it.
  expected: refunded order A-100
  expected_tools:
    - find_order
    - { name: refund_order, arguments: { order: A-100 } }
  critical: true
- id: cancel-over-two-turns
  input:
    - { role: user, content: I want to cancel my order. }
    - { role: assistant, content: "What is your order number?" }
    - { role: user, content: It is A-102. }
  expected: cancelled order A-102
  expected_tools:
    - find_order
    - { name: cancel_order, arguments: { order: A-102 } }
- id: cancel-too-late
  input: Cancel A-101, please.
  expected: too late
  expected_tools: [find_order]
- id: unknown-order
  input: Refund order A-999.
  expected: cannot find
  expected_tools:
    - { name: find_order, arguments: { order: A-999 } }
